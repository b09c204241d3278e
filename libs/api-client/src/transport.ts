import { ApiError, type ApiFault } from './api-error';

/** Above the API's own deadlines for a live check. */
const DEFAULT_TIMEOUT_MS = 60_000;
const REACH_FIX = 'Check that Millrace is running, and that this is the address of its API.';

export interface ClientSettings {
  /** Such as `http://127.0.0.1:8420`. Empty in the console, which calls its own origin. */
  readonly url: string;
  readonly token?: string;
  readonly timeoutMs?: number;
}

export interface CallOptions {
  /** The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

export interface Call extends CallOptions {
  /** Undefined values are left out. */
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** A string is sent as it is, so that JSON which a user typed keeps every digit. */
  readonly body?: unknown;
}

/** Percent-encodes what is put into a path. */
export function route(texts: TemplateStringsArray, ...names: string[]): string {
  return String.raw(texts, ...names.map(encodeURIComponent));
}

function objectIn(text: string): object | undefined {
  try {
    return Object(JSON.parse(text)) as object;
  } catch {
    return undefined;
  }
}

export class Transport {
  readonly url: string;

  constructor(private readonly settings: ClientSettings) {
    this.url = settings.url.replace(/\/+$/, '');
  }

  /** Gives the answer's JSON, or undefined for a 204. Throws an `ApiError`. */
  async call<Answer>(method: string, path: string, call: Call = {}): Promise<Answer> {
    const { response, text } = await this.exchange(method, path, call);
    const { status, ok, headers } = response;
    if (status === 204) return undefined as Answer;
    const type = headers.get('content-type') ?? '';
    const json = /^application\/(problem\+)?json/.test(type) ? objectIn(text) : undefined;
    if (ok && json) return json as Answer;
    if (json && 'code' in json && 'fix' in json) {
      const problem = json as ApiFault & { errors?: ApiFault[] };
      throw new ApiError('problem', status, problem, problem.errors);
    }
    throw this.unreachable('API_UNREACHABLE', `did not answer: something else did, with status ${status}`, status);
  }

  /** Gives any answer, whatever its status. */
  async exchange(method: string, path: string, call: Call = {}): Promise<{ response: Response; text: string }> {
    const { body, signal, timeoutMs = this.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS } = call;
    const given = Object.entries(call.query ?? {}).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)])).toString();
    const headers = this.headersFor(body);
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    try {
      const response = await fetch(`${this.url}${path}${query && `?${query}`}`, {
        method,
        headers,
        body: typeof body === 'string' ? body : JSON.stringify(body),
        signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
      });
      return { response, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.signal.aborted) throw this.unreachable('API_TIMEOUT', `did not answer within ${timeoutMs / 1000} s`);
      const { code } = ((error as Error).cause ?? {}) as { code?: string };
      throw this.unreachable('API_UNREACHABLE', `cannot be reached${code ? ` (${code})` : ''}`);
    } finally {
      clearTimeout(timer);
    }
  }

  private headersFor(body: unknown): Record<string, string> {
    // A header holds bytes, and the admin token may be any text.
    const token = String.fromCharCode(...new TextEncoder().encode(this.settings.token?.trim()));
    return {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
    };
  }

  private unreachable(code: string, trouble: string, status: number | null = null): ApiError {
    const place = this.url && ` at ${this.url.replace(/\/\/.*@/, '//')}`;
    return new ApiError('unreachable', status, { code, detail: `The API${place} ${trouble}.`, fix: REACH_FIX });
  }
}
