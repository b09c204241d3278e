import { isOutage, type Problem, problemsOf } from '@millrace/contracts';
import type { Flow } from './flow';

/** The live checks of one request, which waits only once for servers that are down. */
export class ServerVisits {
  /** The listeners whose servers have given no verdict. */
  readonly unchecked = new Set<string>();
  private readonly unreachable = new Set<string>();

  /** Undefined if a server is down. */
  async check({ source, destination }: Flow, check: () => Promise<unknown>): Promise<readonly Problem[] | undefined> {
    const servers = JSON.stringify([source.attributes, destination.attributes]);
    if (this.unreachable.has(servers)) return undefined;
    try {
      await check();
      return [];
    } catch (error) {
      if (!isOutage(error)) return problemsOf(error);
      this.unreachable.add(servers);
      return undefined;
    }
  }
}
