import { createPrivateKey } from 'node:crypto';
import { MillraceError, TLS_SCHEMA, requireSoundTls, type TlsOptions } from 'millrace';

export const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
export const DEFAULT_API_VERSION = 62;
const TOKEN_PATH = '/services/oauth2/token';
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export type Grant = 'password' | 'client_credentials' | 'jwt_bearer';

export interface Attributes {
  readonly instanceAuthUrl: string;
  readonly grantType?: Grant | typeof JWT_BEARER;
  readonly clientId: string;
  readonly clientSecret?: string;
  readonly username?: string;
  readonly password?: string;
  readonly privateKey?: string;
  readonly audience?: string;
  readonly apiVersion?: number;
  readonly tls?: TlsOptions;
}

const NEEDED: Record<Grant, readonly (keyof Attributes)[]> = {
  password: ['clientSecret', 'username', 'password'],
  client_credentials: ['clientSecret'],
  jwt_bearer: ['username', 'privateKey'],
};

const secret = (description: string): object => ({
  type: 'string',
  description,
  minLength: 1,
  maxLength: 16_384,
  'x-secret': 'value',
});

/** Replay ids came with 37.0. */
export const apiVersionSchema = (description: string): object => ({
  type: 'number',
  description,
  minimum: 37,
  maximum: 999,
  multipleOf: 1,
});

export const CONNECTION_SCHEMA = {
  type: 'object',
  properties: {
    instanceAuthUrl: {
      title: 'Login URL',
      examples: ['https://example.my.salesforce.com'],
      type: 'string',
      description: `Where to log in, such as https://example.my.salesforce.com, with or without ${TOKEN_PATH}.`,
      maxLength: 4096,
      'x-secret': 'url',
      'x-aliases': ['url'],
    },
    grantType: {
      enum: [...Object.keys(NEEDED), JWT_BEARER],
      'x-labels': { client_credentials: 'Client credentials', password: 'Password', jwt_bearer: 'JWT bearer' },
      description: 'Default: jwt_bearer with a privateKey, password with a password, otherwise client_credentials.',
    },
    clientId: secret("The app's consumer key."),
    clientSecret: { ...secret("The app's consumer secret."), 'x-common': true },
    username: secret('Whom to log in as.'),
    password: secret("The user's password, followed by their security token if the org asks for one."),
    privateKey: {
      ...secret("The RSA key of the app's certificate, as PEM text."),
      contentMediaType: 'application/x-pem-file',
    },
    audience: {
      type: 'string',
      description: 'Of the JWT. Default: https://test.salesforce.com for a sandbox, or https://login.salesforce.com.',
      maxLength: 4096,
    },
    apiVersion: apiVersionSchema(`Of the Salesforce APIs: 37.0 or later. Default: ${DEFAULT_API_VERSION}.0.`),
    tls: TLS_SCHEMA,
  },
  required: ['instanceAuthUrl', 'clientId'],
  additionalProperties: false,
};

export function grantOf({ grantType, privateKey, password }: Attributes): Grant {
  if (grantType) return grantType === JWT_BEARER ? 'jwt_bearer' : grantType;
  return privateKey ? 'jwt_bearer' : password ? 'password' : 'client_credentials';
}

/** Null unless a secret may be sent there. */
export function privateUrlOf(text: string): URL | null {
  const url = URL.parse(text);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.test(url.hostname)) ? url : null;
}

function refuse(path: string, complaint: string, fix: string): never {
  throw new MillraceError('INVALID_CONFIG', `${path} ${complaint}.`, { path, fix });
}

export function tokenUrlOf({ instanceAuthUrl }: Attributes): URL {
  const url = privateUrlOf(instanceAuthUrl);
  if (!url || url.username || url.password || url.search) {
    refuse('instanceAuthUrl', 'must be an https URL, with no login or query', "Give the org's My Domain URL.");
  }
  if (!url.pathname.endsWith('/token')) url.pathname = url.pathname.replace(/\/$/, '') + TOKEN_PATH;
  return url;
}

function isRsaKey(key: string): boolean {
  try {
    return createPrivateKey({ key, passphrase: '' }).asymmetricKeyType === 'rsa';
  } catch {
    return false;
  }
}

export function validateAttributes(attributes: Attributes): void {
  tokenUrlOf(attributes);
  requireSoundTls(attributes.tls);
  const grant = grantOf(attributes);
  const missing = NEEDED[grant].filter((name) => !attributes[name]);
  if (missing.length > 0) {
    refuse(missing[0], `is needed for the grant ${grant}`, `Give ${missing.join(' and ')}, or another grantType.`);
  }
  if (grant === 'jwt_bearer' && !isRsaKey(attributes.privateKey ?? '')) {
    refuse('privateKey', 'must be an RSA key in PEM form, with no passphrase', "Give the file's text, not its name.");
  }
}
