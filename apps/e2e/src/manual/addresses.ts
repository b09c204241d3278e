/** From an address as a page writes it, to that of a server of the test's own. */
export type Addresses = readonly (readonly [written: RegExp, own: string])[];

const HOSTS = [
  /\b[a-z][\w+]*:\/\/(?:[^\s@/'"]*@)?([^\s/'"?;)]+)/gi,
  /(?<![\w:/@.-])((?:[a-z][\w.-]*|[\d.]{7,}):\d{4,5})\b/gi,
  /(?:server|hostname|host)["']?\s*[=:]\s*["']?([\w.-]+)/gi,
];

/** Refuses a text that names any other host, so that nothing but the test's own servers is ever connected to. */
export function withOwnAddresses(text: string, addresses: Addresses): string {
  const replaced = addresses.reduce((sofar, [written, own]) => sofar.replace(written, own), text);
  const ownHosts = addresses.flatMap(([, own]) => own.match(/(127\.0\.0\.1|localhost)(:\d+)?/g) ?? []);
  const strangers = HOSTS.flatMap((pattern) => [...replaced.matchAll(pattern)])
    .map(([, host]) => host)
    .filter((host) => !ownHosts.includes(host));
  if (strangers.length > 0) throw new Error(`The test has no server for ${[...new Set(strangers)].join(', ')}.`);
  return replaced;
}

export function postgresAddresses(url: string): Addresses {
  const { host, hostname, port } = new URL(url);
  return [
    [/(?<=@)db(:5432)?(?=\/)/g, host],
    [/Server=db;/g, `Server=${hostname};Port=${port};`],
  ];
}
