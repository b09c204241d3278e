import { isLoopback, MillraceError, type ConnectionAttributes } from '@millrace/contracts';
import { TLS_FIELDS, type TlsOptions } from '@millrace/tls';

export interface Endpoint {
  readonly host: string;
  readonly port: number;
  readonly database: string;
  readonly user: string;
  readonly password: string | undefined;
  /** `prefer` encrypts where the server can, and checks no certificate. `verify-ca` checks all but the host's name. */
  readonly tls: 'off' | 'prefer' | 'verify-ca' | 'verify';
  readonly tlsOptions: TlsOptions;
}

interface PostgresAttributes {
  readonly url: string;
  readonly password?: string;
  readonly tls?: TlsOptions;
}

/** What sets one database's URLs apart. */
export interface UrlKind {
  readonly schemes: readonly string[];
  readonly port: number;
  /** Whether a URL without a database means the one of the user's name. */
  readonly databaseIsUser: boolean;
}

const POSTGRES_URL: UrlKind = { schemes: ['postgres', 'postgresql'], port: 5432, databaseIsUser: true };

const SSL_MODES = new Map<string, Endpoint['tls']>([
  ['disable', 'off'],
  ['allow', 'prefer'],
  ['prefer', 'prefer'],
  ['require', 'verify'],
  ['verify-ca', 'verify-ca'],
  ['verify-full', 'verify'],
]);
/** Hosted databases put these in the URLs that they hand out. Millrace sets its own. */
const IGNORED_PARAMETERS = new Set(['application_name', 'connect_timeout', 'channel_binding']);

/** No message quotes the URL, which holds a password. */
function malformed(why: string, fix: string): MillraceError {
  return new MillraceError('INVALID_CONFIG', `The URL ${why}.`, { path: 'url', fix });
}

function decoded(part: string): string {
  try {
    const text = decodeURIComponent(part);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below.
  }
  throw malformed('has a % that encodes no character', 'Write a % as %25, and percent-encode any of @ : / ? # too.');
}

function tlsModeOf(sslMode: string | null, host: string, { ca, cert }: TlsOptions): Endpoint['tls'] {
  const hasCertificates = Boolean(ca ?? cert);
  if (sslMode === null && !hasCertificates) return isLoopback(host) ? 'off' : 'prefer';
  const mode = SSL_MODES.get(sslMode?.toLowerCase() ?? 'verify-full');
  if (!mode) throw malformed('has an unknown sslmode', `Use one of ${[...SSL_MODES.keys()].join(', ')}.`);
  if (mode === 'off' && hasCertificates) {
    throw malformed('turns TLS off, though certificates are given', 'Leave out sslmode=disable, or the certificates.');
  }
  // Anyone can get a certificate from a public authority, so with those only the name proves anything.
  return (mode === 'prefer' && hasCertificates) || (mode === 'verify-ca' && !ca) ? 'verify' : mode;
}

/** Reads the URL itself, so that none of its parameters can name a local file or another host. */
export function endpointOf(attributes: ConnectionAttributes, nameOf = TLS_FIELDS, kind = POSTGRES_URL): Endpoint {
  const { url: text, password, tls = {} } = attributes as unknown as PostgresAttributes;
  const url = URL.parse(text);
  const fix = `Write it as ${kind.schemes[0]}://user:password@host:${kind.port}/database, with any of @ : / ? # % in the password percent-encoded.`;
  if (!url || url.hash) throw malformed('cannot be read', fix);
  if (!kind.schemes.includes(url.protocol.slice(0, -1)))
    throw malformed(`does not start with ${kind.schemes[0]}://`, fix);
  if (!url.hostname) throw malformed('names no host', fix);
  if (!url.username) throw malformed('names no user', fix);
  if ([...url.searchParams.keys()].some((name) => name !== 'sslmode' && !IGNORED_PARAMETERS.has(name))) {
    throw malformed(
      'has a parameter that is not supported',
      `Keep only sslmode. Give certificates as ${nameOf('ca')}, ${nameOf('cert')} and ${nameOf('key')}.`,
    );
  }

  const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
  const user = decoded(url.username);
  return {
    host,
    port: Number(url.port || kind.port),
    database: decoded(url.pathname.slice(1)) || (kind.databaseIsUser ? user : ''),
    user,
    password: password ?? (decoded(url.password) || undefined),
    tls: tlsModeOf(url.searchParams.get('sslmode'), host, tls),
    tlsOptions: tls,
  };
}

export function showEndpoint({ host, port, database }: Endpoint): string {
  return `${host}:${port}/${database}`;
}
