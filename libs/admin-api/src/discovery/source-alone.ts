import type { StoredConnection, StoredSync } from '@millrace/config-store';
import {
  DEFAULT_RULES,
  findConnector,
  isObject,
  isOutage,
  type Json,
  type JsonObject,
  MillraceError,
  problemsOf,
} from '@millrace/contracts';
import type { SourceToCheck } from '@millrace/runtime';
import { type Caller, requireRole } from '../caller';
import { Faults, pathTo, Refusal } from '../input/faults';
import { byName } from '../input/row-index';
import type { AdminApiOptions } from '../options';
import { Connections } from '../resources/connections';
import { ListenerInput } from '../resources/listener-input';

/** Changes no row, and is never written to. */
const PLAIN_MIRROR: StoredSync = {
  ...{ name: '(none)', destinationType: 'postgres', connectionId: '', destination: {}, rules: DEFAULT_RULES },
  ...{ sweep: false, triggers: 'skip', paused: false, revision: 0 },
};

/** Refuses what the step finds wrong, at paths below `home`. */
export async function refusingUnder<Result>(home: string, step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof MillraceError) || isOutage(error)) throw error;
    const problems = error instanceof Refusal ? error.problems : problemsOf(error);
    throw new Refusal(problems.map((problem) => ({ ...problem, path: pathTo(home, problem.path ?? '') })));
  }
}

/** Reads a listener that has no sync yet, as if it had a plain mirror. */
export async function readSourceAlone(
  options: AdminApiOptions,
  { name, body, drafts }: { name: string; body: JsonObject; drafts: Json | undefined },
  caller: Caller,
): Promise<SourceToCheck> {
  const { admin } = options.store;
  const stored = await admin.catalog();
  const added: StoredConnection[] = [];
  for (const [named, draft] of Object.entries(isObject(drafts) ? drafts : {})) {
    requireRole(caller, 'admin', "Giving a connection's attributes", 'connections');
    const read = (): StoredConnection =>
      new Connections(options).read(stored, named, isObject(draft) ? draft : {}, new Faults());
    added.push(await refusingUnder(`connections.${named}`, read));
  }
  const kept = stored.connections.filter(({ id }) => !added.some((connection) => connection.id === id));
  const catalog = { ...stored, connections: [...kept, ...added], syncs: [PLAIN_MIRROR] };
  const input = new ListenerInput(options, catalog, byName(stored.listeners, name), new Faults(), caller);
  const { listener, connection } = await refusingUnder('listener', () =>
    input.readRows(name, { ...body, dataSyncConfig: PLAIN_MIRROR.name }),
  );
  const home = connection.name === null ? 'listener.connectionAttributes' : `connections.${connection.name}`;
  const sourceConnection = await refusingUnder(home, async () => {
    const attributes = await admin.readSecretRefs(connection.attributes);
    await findConnector(options.connectors.connections, connection.type).validate(attributes);
    return attributes;
  });
  return { listener, sync: PLAIN_MIRROR, sourceConnection };
}
