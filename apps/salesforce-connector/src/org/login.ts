import { hash } from 'node:crypto';
import { HttpClient, MillraceError, isSuccess, type HttpReply } from 'millrace';
import { grantOf, privateUrlOf, tokenUrlOf, type Attributes } from './attributes';
import { formOf } from './grants';
import { loginFix } from './login-fixes';
import { parsed, requireAvailable, unreadableReply } from './replies';

export interface Login {
  readonly token: string;
  readonly instanceUrl: string;
  readonly orgId: string;
}

type TokenReply = Partial<Record<'access_token' | 'instance_url' | 'id' | 'error' | 'error_description', string>>;

const LOGIN_TIMEOUT_MS = 15_000;
const PASSWORD_REST_MS = 15 * 60_000;

/** A few wrong passwords lock a user out of Salesforce, so one that was refused is not soon tried again. */
const refusedPasswords = new Map<string, MillraceError>();

function rest(key: string, refusal: MillraceError): void {
  refusedPasswords.set(key, refusal);
  setTimeout(() => refusedPasswords.delete(key), PASSWORD_REST_MS).unref();
}

function loginIn(reply: HttpReply): Login {
  const { access_token: token, instance_url: address, id } = parsed<TokenReply>(reply) ?? {};
  const instance = privateUrlOf(String(address));
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token) || !instance) throw unreadableReply(reply);
  // The identity URL ends in /<org>/<user>.
  return { token, instanceUrl: instance.origin, orgId: String(id).split('/').at(-2) ?? '' };
}

/** `insists` tries a password that is resting, for someone who asks whether it works now. */
export async function logIn(attributes: Attributes, signal: AbortSignal, insists = false): Promise<Login> {
  const [url, form, grant] = [tokenUrlOf(attributes).href, formOf(attributes), grantOf(attributes)];
  const body = new URLSearchParams(form).toString();
  const key = hash('sha256', `${url} ${body}`);
  const resting = refusedPasswords.get(key);
  if (resting && !insists) throw resting;

  const client = new HttpClient({ url, tls: attributes.tls, timeoutMs: LOGIN_TIMEOUT_MS });
  const headers = { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' };
  const reply = await client.request({ method: 'POST', headers, body, signal }).finally(() => client.close());
  if (isSuccess(reply)) {
    refusedPasswords.delete(key);
    return loginIn(reply);
  }
  requireAvailable(reply);
  const { error, error_description: description = '' } = parsed<TokenReply>(reply) ?? {};
  if (!error) throw unreadableReply(reply);
  const secrets = Object.values({ ...form, grant_type: '' });
  const words = client.excerptOf({ ...reply, body: Buffer.from(`${error} (${description})`) }, secrets);
  const refusal = new MillraceError('LOGIN_REFUSED', `Salesforce refused the login: ${words}.`, {
    fix: loginFix(grant, `${error} ${description}`),
  });
  if (grant === 'password' && error === 'invalid_grant') rest(key, refusal);
  throw refusal;
}
