import { failedCheck, isLoopback, type Check, type ConnectionAttributes } from '@millrace/contracts';
import { HttpClient, isTransient, statusError, type HttpReply } from '@millrace/http-client';
import { settingsOf } from './settings';

const CHECK_TIMEOUT_MS = 8000;

function encryptionCheck({ protocol, hostname }: URL): Check {
  const name = 'encryption';
  if (protocol === 'https:') return { name, status: 'passed', message: "The server's certificate is trusted." };
  if (isLoopback(hostname)) return { name, status: 'passed', message: 'The server is on this machine.' };
  return { name, status: 'warning', message: 'Rows and credentials travel unencrypted.', fix: 'Use an https URL.' };
}

/** An API need not serve its bare URL, or a HEAD, so only a 401 to credentials is sure to be a fault. */
function answerCheck(reply: HttpReply, hasCredentials: boolean): Check {
  const { status } = reply;
  const { code, message, fix } = statusError(reply);
  if (code === 'HTTP_LOGIN_REFUSED')
    return { name: 'login', status: status === 401 && hasCredentials ? 'failed' : 'warning', message, fix };
  if (isTransient(status) && status !== 501) return { name: 'login', status: 'warning', message, fix };
  return { name: 'login', status: 'passed', message: `A HEAD of the URL was not refused a login: it got ${status}.` };
}

export async function checkConnection(connection: ConnectionAttributes): Promise<Check[]> {
  let client: HttpClient | undefined;
  try {
    // Without the limits, so that it does not queue behind the syncs.
    const settings = { ...settingsOf(connection), requestsPerSecond: undefined, timeoutMs: CHECK_TIMEOUT_MS };
    client = new HttpClient(settings);
    const reply = await client.request({ method: 'HEAD', statusOnly: true });
    const url = client.urlOf();
    const reachable: Check = { name: 'reachable', status: 'passed', message: `${url.origin} answers.` };
    const secrets = Object.keys({ ...settings.headers, ...settings.query });
    const hasCredentials = secrets.length > 0 || new URL(settings.url).username !== '';
    return [reachable, encryptionCheck(url), answerCheck(reply, hasCredentials)];
  } catch (error) {
    return [failedCheck('reachable', error)];
  } finally {
    await client?.close();
  }
}
