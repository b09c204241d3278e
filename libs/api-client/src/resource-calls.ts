import type { JsonObject } from '@millrace/contracts';
import { allOf } from './paging';
import { type CallOptions, route, type Transport } from './transport';
import type { Page, PageQuery } from './types/resources';

export interface WriteOptions extends CallOptions {
  /** Runs every check, and saves nothing. */
  readonly dryRun?: boolean;
}

/** The calls that connections, topics, syncs, listeners and tokens all have. */
export class ResourceCalls<Item, Body> {
  constructor(
    private readonly transport: Transport,
    private readonly path: string,
  ) {}

  list(query: PageQuery = {}, options?: CallOptions): Promise<Page<Item>> {
    return this.transport.call('GET', this.path, { ...options, query });
  }

  all(options?: CallOptions): Promise<Item[]> {
    return allOf((query) => this.list(query, options));
  }

  get(name: string, options?: CallOptions): Promise<Item> {
    return this.transport.call('GET', this.path + route`/${name}`, options);
  }

  put(name: string, body: Body | JsonObject, options?: WriteOptions): Promise<Item> {
    return this.write('PUT', name, body, options);
  }

  /** A JSON merge patch: null removes a field. */
  patch(name: string, patch: JsonObject, options?: WriteOptions): Promise<Item> {
    return this.write('PATCH', name, patch, options);
  }

  delete(name: string, options?: WriteOptions): Promise<void> {
    return this.write('DELETE', name, undefined, options);
  }

  private write<Answer>(method: string, name: string, body: unknown, options: WriteOptions = {}): Promise<Answer> {
    const query = { dryRun: options.dryRun || undefined };
    return this.transport.call(method, this.path + route`/${name}`, { ...options, body, query });
  }
}
