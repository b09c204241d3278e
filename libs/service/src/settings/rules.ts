import { isLoopback } from '@millrace/contracts';
import { isFQDN, isIn, isInt, isIP, isPort, matches, max, min, minLength } from 'class-validator';

export interface Rule {
  /** Completes "must be". */
  readonly expected: string;
  readonly parse?: (text: string) => unknown;
  readonly accepts: (value: unknown) => boolean;
}

const MIN_SECRET_LENGTH = 32;

/** It never quotes the value. */
export function faultOf(variable: string, { expected }: Rule, value: unknown): string {
  return `${variable} ${value === undefined ? 'is not set. It must' : 'must'} be ${expected}.`;
}

const commaSeparated = (text: string): string[] => text.split(',').map((item) => item.trim());

export function wholeNumber(least: number, most: number): Rule {
  return {
    expected: `a whole number from ${least} to ${most}`,
    parse: (text) => (/^\d+$/.test(text) ? Number(text) : NaN),
    accepts: (value) => isInt(value) && min(value, least) && max(value, most),
  };
}

export function oneOf(values: readonly string[]): Rule {
  return {
    expected: `one of ${values.join(', ')}`,
    parse: (text) => text.toLowerCase(),
    accepts: (value) => isIn(value, values),
  };
}

function url(schemes: readonly string[], example: string): Rule {
  return {
    expected: `a URL such as ${example}, with special characters in the password percent-encoded`,
    accepts: (value) =>
      schemes.some((scheme) => String(value).startsWith(`${scheme}://`)) && URL.canParse(String(value)),
  };
}

export const POSTGRES_URL = url(['postgres', 'postgresql'], 'postgres://user:password@host:5432/millrace');
export const REDIS_URL = url(['redis', 'rediss'], 'redis://host:6379');

export function text(expected: string): Rule {
  return { expected, accepts: (value) => minLength(value, 1) };
}

export const PATH = text('a path');

export const BOOLEAN: Rule = {
  expected: 'true or false',
  parse: (text) => (/^(true|false)$/i.test(text) ? /^t/i.test(text) : null),
  accepts: (value) => typeof value === 'boolean',
};

/** A client's secret is sent to it. */
export const TOKEN_URL: Rule = {
  expected: 'an https:// URL (http:// on loopback only), unless MILLRACE_KAFKA_OAUTH_TOKEN_FILE is set',
  accepts(value) {
    const { protocol, hostname = '' } = URL.parse(String(value)) ?? {};
    return protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname));
  },
};

export const PAIRS: Rule = {
  expected: 'a comma-separated list of name=value, with letters alone in each name',
  parse: commaSeparated,
  accepts: (value) => (value as string[]).every((pair) => /^(?!auth=)[A-Za-z]+=[ -~]+$/.test(pair)),
};

export const CONNECTOR_APPS: Rule = {
  expected: 'a comma-separated list of names and paths of connector apps, such as salesforce,./my-connector',
  parse: commaSeparated,
  accepts: (value) => !(value as string[]).includes(''),
};

export const SECRET: Rule = {
  expected: `${MIN_SECRET_LENGTH} characters or more, such as the output of "openssl rand -hex 32"`,
  accepts: (value) => minLength(value, MIN_SECRET_LENGTH),
};

export const HOST: Rule = {
  expected: 'an IP address or a host name, such as 127.0.0.1 or 0.0.0.0',
  accepts: (value) => isIP(value) || isFQDN(value, { require_tld: false, allow_underscores: true }),
};

export const BROKERS: Rule = {
  expected: 'a comma-separated list of host:port, such as kafka-1:9092,kafka-2:9092',
  parse: commaSeparated,
  accepts: (value) =>
    Array.isArray(value) &&
    value.every((broker: string) => {
      const [host, port, ...rest] = broker.split(':');
      return HOST.accepts(host) && isPort(port) && rest.length === 0;
    }),
};

/** It goes into the names of replication slots, which allow no more than this. */
export const NAMESPACE: Rule = {
  expected: 'at most 24 lower-case letters, digits and underscores, starting with a letter',
  accepts: (value) => matches(value as string, /^[a-z][a-z0-9_]{0,23}$/),
};
