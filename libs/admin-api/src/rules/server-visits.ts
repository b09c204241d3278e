import type { AdminStore, StoredConnection } from '@millrace/config-store';
import { type ConnectionAttributes, isOutage, type Problem, problemsOf } from '@millrace/contracts';
import type { Flow } from './flow';

type Check = (source: ConnectionAttributes, destination: ConnectionAttributes) => Promise<unknown>;

/** The live checks of one request, which waits only once for servers that are down. */
export class ServerVisits {
  /** The listeners whose servers have given no verdict. */
  readonly unchecked = new Set<string>();
  private readonly unreachable = new Set<string>();
  private readonly resolved = new Map<string, Promise<ConnectionAttributes>>();

  constructor(private readonly store: AdminStore) {}

  /** Undefined if a server is down. */
  async check({ source, destination }: Flow, check: Check): Promise<readonly Problem[] | undefined> {
    const servers = JSON.stringify([source.attributes, destination.attributes]);
    if (this.unreachable.has(servers)) return undefined;
    try {
      await check(await this.resolve(source), await this.resolve(destination));
      return [];
    } catch (error) {
      if (!isOutage(error)) return problemsOf(error);
      this.unreachable.add(servers);
      return undefined;
    }
  }

  /** The same object each time, by which a connector can tell what it has asked already. */
  private resolve({ attributes }: StoredConnection): Promise<ConnectionAttributes> {
    const key = JSON.stringify(attributes);
    if (!this.resolved.has(key)) this.resolved.set(key, this.store.readSecretRefs(attributes));
    return this.resolved.get(key)!;
  }
}
