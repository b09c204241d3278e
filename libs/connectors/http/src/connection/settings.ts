import { invalidField, type ConnectionAttributes } from '@millrace/contracts';
import { HttpClient, type HttpSettings } from '@millrace/http-client';
import { requireSoundTls } from '@millrace/tls';
import { requireSoundHeaderNames, requireSoundHeaderValue } from './headers';

interface HttpAttributes extends HttpSettings {
  readonly username?: string;
  readonly password?: string;
  readonly bearerToken?: string;
}

const SECRET_PARAMETER =
  /[?&]([\w-]*(?:api_?key|[_-]key|token|secret|password)|key|sig|signature|code|auth)=[^&@]+(?=&|$)/i;

/** The API shows a URL's query to anyone who may read configs. */
export function requireNoSecretQuery(url: string, path: string): void {
  const [, name] = SECRET_PARAMETER.exec(url) ?? [];
  if (name)
    throw invalidField(
      path,
      'seems to have a secret in its query',
      `Give ${name} in the connection's query, which hides it.`,
    );
}

function parseUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw invalidField('url', 'is not an HTTP URL', 'Write it as https://host:port/path.');
  }
  requireNoSecretQuery(url.search, 'url');
  return url;
}

/** Throws for a connection that cannot work. */
export function settingsOf(connection: ConnectionAttributes): HttpSettings {
  const { username, password, bearerToken, headers = {}, ...settings } = connection as unknown as HttpAttributes;
  const url = parseUrl(settings.url);
  if (username !== undefined) url.username = encodeURIComponent(username);
  if (password !== undefined) url.password = encodeURIComponent(password);

  requireSoundHeaderNames(Object.keys(headers), 'headers');
  for (const [name, value] of Object.entries(headers)) requireSoundHeaderValue(value, `headers.${name}`);
  requireSoundHeaderValue(bearerToken ?? '', 'bearerToken');
  const logins = [
    (url.username || url.password) && 'username',
    bearerToken && 'bearerToken',
    ...Object.keys(headers).map((name) => name.toLowerCase() === 'authorization' && `headers.${name}`),
  ].filter((login): login is string => !!login);
  if (logins.length > 1) {
    const fix = 'Keep one of them. A stored secret is kept until you send null in its place.';
    throw invalidField(logins[1], `cannot be used together with ${logins[0]}`, fix);
  }
  const bearer = bearerToken ? { authorization: `Bearer ${bearerToken.replace(/^Bearer /i, '')}` } : undefined;
  return { ...settings, url: url.href, headers: { ...headers, ...bearer } };
}

export function validateConnection(connection: ConnectionAttributes): void {
  requireSoundTls(settingsOf(connection).tls);
}

/** It must be closed. */
export function clientFor(connection: ConnectionAttributes): HttpClient {
  return new HttpClient(settingsOf(connection));
}
