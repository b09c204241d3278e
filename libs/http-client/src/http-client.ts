import { setMaxListeners } from 'node:events';
import { withDeadline } from '@millrace/pipeline';
import { Address } from './address';
import { transportError, unreachable } from './failures';
import { redirectOf, type Sent } from './links';
import { HTTP_DEFAULTS, lowerCased, type HttpReply, type HttpRequest, type HttpSettings } from './messages';
import { Pools } from './pools';
import { ACCEPTED_ENCODINGS, readBody } from './reply-body';
import { withRetries } from './retries';

const MAX_REDIRECTS = 5;
const STATUS_ONLY_BYTES = 64 * 1024;
const STANDARD_HEADERS = { 'user-agent': 'millrace', 'accept-encoding': ACCEPTED_ENCODINGS };

/** Calls one server. Clients of equal settings share their sockets and limits, within a thread. */
export class HttpClient {
  readonly maxConcurrency: number;
  private readonly address: Address;
  private readonly pools: Pools;
  private closed: Promise<void> | undefined;

  /** Connects to nothing yet, but must be closed. */
  constructor(private readonly settings: HttpSettings) {
    this.maxConcurrency = settings.maxConcurrency ?? HTTP_DEFAULTS.maxConcurrency;
    this.address = new Address(settings);
    this.pools = Pools.join(settings);
  }

  /** What a request's `url` stands for. */
  urlOf(target?: string | URL): URL {
    return this.address.urlOf(target);
  }

  /** Gives a reply of any status but one that its `retry` covers; `statusError` words those that are no success. */
  async request(request: HttpRequest = {}): Promise<HttpReply> {
    const sent = { ...request, url: this.urlOf(request.url) };
    if (request.signal) setMaxListeners(0, request.signal);
    return request.retry ? withRetries(() => this.follow(sent), request.retry, request.signal) : this.follow(sent);
  }

  /** The start of a reply's text, without the credentials. It may hold a row's values, so it is for dead letters. */
  excerptOf(reply: HttpReply, otherSecrets: readonly string[] = []): string {
    return this.address.excerptOf(reply.body.toString('utf8', 0, STATUS_ONLY_BYTES), otherSecrets);
  }

  close(): Promise<void> {
    return (this.closed ??= this.pools.leave());
  }

  private async follow(request: Sent, redirects = 0): Promise<HttpReply> {
    const reply = await this.attempt(request);
    const next = redirects < MAX_REDIRECTS ? redirectOf(request, reply) : undefined;
    return next ? this.follow(next, redirects + 1) : reply;
  }

  private async attempt(request: Sent): Promise<HttpReply> {
    const { url, signal, timeoutMs = this.settings.timeoutMs ?? HTTP_DEFAULTS.timeoutMs } = request;
    await this.pools.limiter.acquire(signal);
    const ending = new AbortController();
    const tooLate = (): Error => unreachable(url, `it took more than ${timeoutMs / 1000} s`);
    try {
      if (this.closed) throw unreachable(url, 'the client was closed');
      // undici heeds no signal while it connects.
      return await withDeadline(() => this.exchange(request, ending.signal), timeoutMs, tooLate, signal);
    } catch (error) {
      ending.abort();
      signal?.throwIfAborted();
      throw transportError(error, url);
    } finally {
      this.pools.limiter.release();
    }
  }

  private async exchange(request: Sent, signal: AbortSignal): Promise<HttpReply> {
    const { url, method = 'GET', headers, body, statusOnly } = request;
    const isOwnOrigin = url.origin === this.address.origin;
    const agent = await this.pools.agent(isOwnOrigin);
    const response = await agent.request({
      origin: url.origin,
      path: this.address.targetOf(url),
      method,
      headers: {
        ...STANDARD_HEADERS,
        ...(isOwnOrigin && this.address.headers),
        ...lowerCased(typeof headers === 'function' ? headers() : headers),
      },
      body,
      signal,
    });
    const bytes = statusOnly
      ? await readBody(response, url, STATUS_ONLY_BYTES).catch(() => Buffer.alloc(0))
      : await readBody(response, url, this.settings.maxReplyBytes ?? HTTP_DEFAULTS.maxReplyBytes);
    return { status: response.statusCode, headers: response.headers, body: bytes, url };
  }
}
