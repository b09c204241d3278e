import { HttpClient, MillraceError, isSuccess, type HttpReply, type HttpRequest } from 'millrace';
import { DEFAULT_API_VERSION, type Attributes } from './attributes';
import { logIn, type Login } from './login';
import { parsed, requireAvailable, unreadableReply } from './replies';

/** Salesforce asks its clients to take 10 MB at least. */
const MAX_REPLY_BYTES = 64 * 1024 * 1024;
/** Each listener holds a poll open, and none may wait for another's. */
const NO_LIMIT = Number.MAX_SAFE_INTEGER;

/** Salesforce has turned down a call to its REST API, with its own code for why. */
export class Refusal extends MillraceError {
  constructor(
    readonly reason: string,
    readonly words: string,
  ) {
    super('PRIVILEGE_MISSING', `Salesforce refused a call: ${reason} (${words}).`, {
      fix:
        reason === 'REQUEST_LIMIT_EXCEEDED'
          ? "Wait until the org's allocation of API calls allows more, or raise it."
          : "Give the app the api scope, and its user API Enabled and access to the listener's objects and push topics.",
    });
  }
}

/** One login to an org, which is renewed when its token is no longer taken. */
export class Org {
  readonly apiVersion: number;
  private client: HttpClient;

  private constructor(
    private readonly attributes: Attributes,
    private login: Login,
    private readonly signal: AbortSignal,
  ) {
    this.apiVersion = attributes.apiVersion ?? DEFAULT_API_VERSION;
    this.client = this.newClient();
  }

  static async open(attributes: Attributes, signal: AbortSignal, insists?: boolean): Promise<Org> {
    return new Org(attributes, await logIn(attributes, signal, insists), signal);
  }

  get id(): string {
    return this.login.orgId;
  }

  get streamingUrl(): URL {
    return this.client.urlOf(`/cometd/${this.apiVersion.toFixed(1)}`);
  }

  async renew(): Promise<void> {
    this.login = await logIn(this.attributes, this.signal);
    const old = this.client;
    this.client = this.newClient();
    await old.close();
  }

  request(request: HttpRequest): Promise<HttpReply> {
    return this.client.request({ signal: this.signal, ...request });
  }

  async call<Result>(path: string, body?: object): Promise<Result> {
    const reply = await this.send(path, body);
    const result = parsed<Result>(reply);
    if (!result) throw unreadableReply(reply);
    return result;
  }

  /** A GET of the REST API, or with a body a POST. Gives only a success. */
  async send(path: string, body?: object): Promise<HttpReply> {
    const request = {
      url: `/services/data/v${this.apiVersion.toFixed(1)}${path}`,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    };
    let reply = await this.request(request);
    if (reply.status === 401) reply = await this.renew().then(() => this.request(request));
    requireAvailable(reply);
    if (isSuccess(reply)) return reply;
    const { errorCode, message = '' } = parsed<{ errorCode?: string; message?: string }[]>(reply)?.[0] ?? {};
    throw errorCode ? new Refusal(errorCode, this.quote(reply, message)) : unreadableReply(reply);
  }

  /** Words of Salesforce's, short and without the token. */
  quote(reply: HttpReply, words: string): string {
    return this.client.excerptOf({ ...reply, body: Buffer.from(words) });
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private newClient(): HttpClient {
    return new HttpClient({
      url: this.login.instanceUrl,
      headers: { authorization: `Bearer ${this.login.token}`, 'content-type': 'application/json' },
      tls: this.attributes.tls,
      maxConcurrency: NO_LIMIT,
      maxReplyBytes: MAX_REPLY_BYTES,
    });
  }
}
