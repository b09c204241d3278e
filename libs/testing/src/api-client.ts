import { MillraceClient } from '@millrace/api-client';

export interface ApiReply<Body = unknown> {
  readonly status: number;
  readonly headers: Headers;
  /** Parsed if it is JSON, and otherwise text. */
  readonly body: Body;
}

/** Calls the API by path, from the root, so that a test can send what the typed client would not. */
export class ApiClient {
  readonly typed: MillraceClient;

  constructor(
    readonly url: string,
    readonly token?: string,
  ) {
    this.typed = new MillraceClient({ url, token });
  }

  /** Gives any reply, errors included. A string is sent as it is, and any other body as JSON. */
  async request<Body = unknown>(method: string, path: string, body?: unknown): Promise<ApiReply<Body>> {
    const { response, text } = await this.typed.transport.exchange(method, path, { body });
    const { status, headers } = response;
    const isJson = text !== '' && headers.get('content-type')?.includes('json');
    return { status, headers, body: (isJson ? JSON.parse(text) : text) as Body };
  }

  get<Body = unknown>(path: string): Promise<Body> {
    return this.succeed('GET', path);
  }

  put<Body = unknown>(path: string, body: unknown): Promise<Body> {
    return this.succeed('PUT', path, body);
  }

  patch<Body = unknown>(path: string, body: unknown): Promise<Body> {
    return this.succeed('PATCH', path, body);
  }

  post<Body = unknown>(path: string, body?: unknown): Promise<Body> {
    return this.succeed('POST', path, body);
  }

  delete<Body = unknown>(path: string): Promise<Body> {
    return this.succeed('DELETE', path);
  }

  private async succeed<Body>(method: string, path: string, body?: unknown): Promise<Body> {
    const reply = await this.request<Body>(method, path, body);
    if (reply.status >= 400) throw new Error(`${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
}
