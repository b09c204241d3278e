import type { Preview } from '@millrace/api-client';
import type { Catalog } from '@millrace/config-store';
import { isWithin, type JsonObject, type Problem } from '@millrace/contracts';
import { previewListener, previewSource } from '@millrace/runtime';
import type { Caller } from '../caller';
import { WholeConfig } from '../config/whole-config';
import { PreviewBody } from '../input/console-bodies';
import { readAll } from '../input/envelope';
import { Refusal } from '../input/faults';
import { type AdminApiOptions, environmentOf } from '../options';
import { toCheckOf } from '../resources/listener-pump';
import { inTime } from './in-time';
import { readSourceAlone, refusingUnder } from './source-alone';

const UNNAMED = '(unsaved)';

/** Shows what a listener and a sync would do, before either is saved. */
export class Previews {
  constructor(private readonly options: AdminApiOptions) {}

  async of(given: JsonObject, caller: Caller): Promise<Preview> {
    const { name = UNNAMED, table, ...parts } = readAll(PreviewBody, given);
    if (!parts.sync && parts.listener.dataSyncConfig === undefined) {
      const source = await readSourceAlone(
        this.options,
        { name, body: parts.listener, drafts: parts.connections },
        caller,
      );
      return inTime((signal) =>
        refusingUnder('listener', () => previewSource(environmentOf(this.options), source, { table, signal })),
      );
    }
    const toCheck = await toCheckOf(this.options, await this.propose(name, parts, caller), name);
    const { topology } = this.options;
    return inTime((signal) => previewListener(environmentOf(this.options), toCheck, { topology, table, signal }));
  }

  /** Refuses what saving them would. */
  private async propose(name: string, { listener, sync, connections }: PreviewBody, caller: Caller): Promise<Catalog> {
    const syncName = typeof listener.dataSyncConfig === 'string' ? listener.dataSyncConfig : UNNAMED;
    const config = {
      connections,
      syncs: sync && { [syncName]: sync },
      listeners: { [name]: sync ? { dataSyncConfig: syncName, ...listener } : listener },
    };
    const homes = [
      [`listeners.${name}`, 'listener'],
      [`syncs.${syncName}`, 'sync'],
    ];
    const inBody = (problem: Problem): Problem => {
      const [entry, field] = homes.find(([home]) => isWithin(problem.path, home)) ?? [];
      const message = problem.message.replace(`For the listener "${name}": `, '');
      return entry ? { ...problem, message, path: field + problem.path!.slice(entry.length) } : problem;
    };
    try {
      return (await new WholeConfig(this.options).propose({ config }, caller)).catalog;
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.problems.map(inBody)) : error;
    }
  }
}
