import { ProblemList, type ListenerPumpSpec, type TableShape } from '@millrace/contracts';
import type { Shaper } from '@millrace/transforms';
import { sourceOf } from '../environment-parts';
import { footprintOf } from '../footprints';
import type { PumpEnvironment } from '../runtime-options';
import { shaperOf } from '../shaper-of';

export interface ListenerTables {
  /** As the source has them now. */
  readonly tables: readonly TableShape[];
  readonly shaper: Shaper;
  /** Whether its source can read rows anew. */
  readonly listsRows: boolean;
  /** Whether its source, if it lists no rows, can find an event again. */
  readonly rereads: boolean;
}

/** Asks the source alone, so it works while the destination is down. */
export async function tablesOf(environment: PumpEnvironment, spec: ListenerPumpSpec): Promise<ListenerTables> {
  const { listener, sync } = spec;
  const problems = new ProblemList(false);
  const facts = await sourceOf(environment, spec).check(await footprintOf(environment, spec), listener.topic, problems);
  problems.throwIfAny();
  const lacks = facts.flatMap((table) => table.lacks ?? []);
  return {
    tables: facts.map(({ shape }) => shape),
    shaper: await shaperOf(environment, listener, sync),
    listsRows: !lacks.includes('rows'),
    rereads: !lacks.includes('rereading'),
  };
}
