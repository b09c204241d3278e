import { invalidField, MillraceError } from '@millrace/contracts';

export interface MongoUrl {
  /** Without the login, so that no error of the driver's can quote it. */
  readonly address: string;
  readonly hosts: string;
  readonly username: string | undefined;
  readonly password: string | undefined;
  /** In lower case. */
  readonly optionNames: readonly string[];
}

const SYNTAX = /^(mongodb(?:\+srv)?:\/\/)(?:([^:/?#@]*)(?::([^/?#@]*))?@)?([\w.:,[\]-]+)(\/[^?#@]*)?(?:\?([^#@]*))?$/;

/** Those that are left out read this machine's files or credentials, hold a secret, or send one elsewhere. */
const OPTIONS =
  `appName authMechanism authSource compressors connectTimeoutMS directConnection heartbeatFrequencyMS journal
  loadBalanced localThresholdMS maxIdleTimeMS maxPoolSize maxStalenessSeconds minPoolSize readConcernLevel readPreference
  readPreferenceTags replicaSet retryReads retryWrites serverSelectionTimeoutMS socketTimeoutMS srvMaxHosts srvServiceName
  ssl tls tlsAllowInvalidCertificates tlsAllowInvalidHostnames tlsInsecure w waitQueueTimeoutMS wtimeoutMS
  zlibCompressionLevel`.split(/\s+/);
const MECHANISMS = ['DEFAULT', 'SCRAM-SHA-256', 'SCRAM-SHA-1', 'MONGODB-X509', 'PLAIN'];

export const badUrl = (complaint: string, fix: string): MillraceError => invalidField('url', complaint, fix);

function decoded(part: string | undefined): string | undefined {
  try {
    return part ? decodeURIComponent(part) : undefined;
  } catch {
    throw badUrl('has a stray "%" in its user or password', 'Write "%" itself as %25.');
  }
}

function requireKnown(name: string, value: string): void {
  if (!OPTIONS.some((option) => option.toLowerCase() === name.toLowerCase())) {
    const fix = /^tls.*file/i.test(name)
      ? "Give each file's text as tls.ca, tls.cert or tls.key, and a key's password as tls.passphrase."
      : `Leave it out. These are taken: ${OPTIONS.join(', ')}.`;
    throw badUrl(`has the option ${name}, which Millrace does not take`, fix);
  }
  if (name.toLowerCase() === 'authmechanism' && !MECHANISMS.includes(value.toUpperCase()))
    throw badUrl('has an authMechanism that Millrace does not take', `Use one of ${MECHANISMS.join(', ')}.`);
}

/** Throws INVALID_CONFIG, and quotes no part of the login. */
export function parseUrl(url: string): MongoUrl {
  const parts = SYNTAX.exec(url.trim()) as (string | undefined)[] | null;
  if (!parts) {
    throw badUrl(
      'is not of the form mongodb://user:password@host:27017/?option=value',
      'Correct it, and percent-encode any of @ / ? # in the password. Several hosts have commas between them, and mongodb+srv:// is taken too.',
    );
  }
  const [, scheme, username, password, hosts = '', path = '/', query = ''] = parts;
  const options = [...new URLSearchParams(query)];
  for (const [name, value] of options) requireKnown(name, value);
  return {
    address: `${scheme}${hosts}${path}${query && `?${query}`}`,
    hosts,
    username: decoded(username),
    password: decoded(password),
    optionNames: options.map(([name]) => name.toLowerCase()),
  };
}

export const withHosts = (url: string, hosts: string): string =>
  url.replace(/(\/\/(?:[^@]*@)?)[^/?]*/, (_, before: string) => before + hosts);
