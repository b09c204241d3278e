import {
  ProblemList,
  covers,
  findConnector,
  tableNameOf,
  type ApplyStrategy,
  type ConnectionAttributes,
  type Identities,
  type ListenerConfig,
  type OfferedTable,
  type Origin,
  type SyncConfig,
} from '@millrace/contracts';
import { checkShaping, type ShapingFacts } from '@millrace/transforms';
import { resourceNameOf, writerIdOf } from './footprints';
import { requireBearableOrdering } from './ordering';
import type { PumpEnvironment } from './runtime-options';
import { shaperOf } from './shaper-of';
import { withSecrets } from './with-secrets';

export interface ListenerToCheck {
  readonly listener: ListenerConfig;
  readonly sync: SyncConfig;
  readonly sourceConnection: ConnectionAttributes;
  readonly destinationConnection: ConnectionAttributes;
  /** The places at the destination whose rows other listeners are set to fill too. */
  readonly rivals?: readonly Identities[];
  /** Set when it is being saved. Otherwise a table that a pattern covers, and that cannot be read, is left out. */
  readonly isStrict?: boolean;
}

export interface TableFindings extends ShapingFacts {
  readonly apply: ApplyStrategy;
}

export type SourceToCheck = Pick<ListenerToCheck, 'listener' | 'sync' | 'sourceConnection'>;

export async function shapeTables(
  environment: PumpEnvironment,
  { listener, sync, sourceConnection }: SourceToCheck,
  problems: ProblemList,
): Promise<ShapingFacts[]> {
  const footprint = {
    connection: sourceConnection,
    resourceName: resourceNameOf(environment, listener, listener.route === 'direct'),
    rules: sync.rules,
  };
  const tables = await findConnector(environment.connectors.sources, listener.sourceType).check(
    footprint,
    listener.topic,
    problems,
  );
  const shaper = await shaperOf(environment, listener, sync);
  const shaped: (ShapingFacts | undefined)[] = [];
  for (const table of tables) {
    if (table.isOptional && !problems.isStrict && shaper.misfitOf(table.shape)) continue;
    shaped.push(await problems.attempt(() => checkShaping(shaper, table)));
  }
  return shaped.filter((facts) => facts !== undefined);
}

/** `shaped` saves asking the source again. */
export function originOf(environment: PumpEnvironment, flow: SourceToCheck, shaped?: readonly ShapingFacts[]): Origin {
  const source = findConnector(environment.connectors.sources, flow.listener.sourceType);
  const { onNew, onChanged, onDropped } = flow.sync.rules;
  const keepsAll = onNew === 'insert' && onChanged === 'update' && onDropped !== 'ignore';
  return {
    definitions: source.definitions?.(flow.sourceConnection),
    namesWriters: source.namesWriters,
    listener: {
      namespace: environment.namespace,
      sourceType: source.type,
      connection: flow.sourceConnection,
      topic: flow.listener.topic,
      tables: source.identify(flow.listener.topic),
    },
    reads: (table) => covers(source.identify(flow.listener.topic), table),
    wholeTables: async () =>
      (shaped ?? (await shapeTables(environment, flow, new ProblemList(false))))
        .filter(({ mirrors, filterKind }) => keepsAll && mirrors && filterKind === 'none')
        .map(({ input }) => tableNameOf(input)),
  };
}

/** Whether its destination is in its source's database. */
export async function sharesDatabase({ connectors }: PumpEnvironment, flow: ListenerToCheck): Promise<boolean> {
  const { listener, sync, sourceConnection, destinationConnection } = flow;
  const source = findConnector(connectors.sources, listener.sourceType);
  const type = source.connectionTypeOf?.(sourceConnection) ?? source.connectionTypes[0];
  if (type !== findConnector(connectors.destinations, sync.destinationType).connectionType) return false;
  const kinship = await findConnector(connectors.connections, type).compare(sourceConnection, destinationConnection);
  return kinship !== 'unrelated';
}

/** Throws all that would keep a listener from working, at either end. Changes nothing. */
export async function checkListener(environment: PumpEnvironment, toCheck: ListenerToCheck): Promise<TableFindings[]> {
  const { connectors, store } = environment;
  const { listener, sync, destinationConnection, rivals = [] } = toCheck;
  const destination = findConnector(connectors.destinations, sync.destinationType);
  const problems = new ProblemList(toCheck.isStrict ?? false);
  const shaped = await shapeTables(environment, toCheck, problems);

  const applies = await problems.attempt(async () => {
    const inSameDatabase = await sharesDatabase(environment, toCheck);
    const fixed = destination.identify(sync.destination);
    const offered = shaped.map(({ output, uncertaintyFix }): OfferedTable => ({
      shape: output,
      uncertaintyFix,
      inSameDatabase,
      writerId: writerIdOf(store.storeId, listener),
      shared: rivals.some((rival) => covers(rival, { schema: output.schema, name: output.name, ...fixed })),
    }));
    return destination.check(destinationConnection, sync, offered, originOf(environment, toCheck, shaped));
  });
  problems.throwIfAny();
  const findings = shaped.map((facts, at) => ({ ...facts, apply: (applies as ApplyStrategy[])[at] }));
  if (listener.route === 'cluster' && !sync.lookup) requireBearableOrdering(listener, acrossRowsOf(findings));
  return findings;
}

/** The strongest tie among the tables' rows. */
export function acrossRowsOf(findings: readonly TableFindings[]): ApplyStrategy['acrossRows'] {
  const ties = findings.flatMap(({ apply }) => apply.acrossRows ?? []);
  return ties.find(({ binding }) => binding) ?? ties.at(0) ?? null;
}

/** With the connections and the secrets that the store has for it. */
export async function storedFlowOf(
  { store }: PumpEnvironment,
  { listener, sync }: Pick<ListenerToCheck, 'listener' | 'sync'>,
): Promise<ListenerToCheck> {
  const [sourceConnection, destinationConnection] = await Promise.all(
    [listener, sync].map(({ connectionId }) => store.connectionAttributes(connectionId)),
  );
  return { listener, sync: await withSecrets(store, sync), sourceConnection, destinationConnection };
}

export async function checkPump(
  environment: PumpEnvironment,
  pump: Pick<ListenerToCheck, 'listener' | 'sync'>,
): Promise<TableFindings[]> {
  return checkListener(environment, await storedFlowOf(environment, pump));
}
