import { isDeepStrictEqual } from 'node:util';
import {
  appDown,
  failedCheck,
  problemOf,
  type AppDirectory,
  type Check,
  type ConnectionType,
  type ConnectorKind,
  type Connectors,
  type DescribedType,
  type DestinationConnector,
  type EventTerms,
  type JsonObject,
  type PumpSpec,
  type SourceConnector,
} from '@millrace/contracts';
import { digestOf } from '@millrace/values';
import type { PumpEnvironment } from '../runtime-options';

type Ask = <Result>(method: string, ...args: unknown[]) => Promise<Result>;

/** Equal for two topics that differ only in what they take of their table. */
export function placeKeyOf(topic: JsonObject): string {
  return digestOf({ ...topic, filter: undefined, fields: undefined, messageKeyExpression: undefined });
}

const isAppDown = (error: unknown): boolean => problemOf(error).code === 'CONNECTOR_APP_DOWN';

/** What a stand-in is made from: the connector's plain fields, and those of its answers that never vary. */
export function descriptionOf(connector: ConnectionType | SourceConnector | DestinationConnector): JsonObject {
  const eventTerms = 'eventTermsOf' in connector ? connector.eventTermsOf?.({}) : undefined;
  const translates = 'translate' in connector && !!connector.translate;
  return JSON.parse(JSON.stringify({ ...connector, eventTerms, translates })) as JsonObject;
}

function connectionFor({ description }: DescribedType, ask: Ask): ConnectionType {
  return {
    ...(description as unknown as ConnectionType),
    discovery: undefined,
    validate: (attributes) =>
      ask<void>('validate', attributes).catch((error: unknown) => {
        if (!isAppDown(error)) throw error;
      }),
    check: (attributes) =>
      ask<Check[]>('check', attributes).catch((error: unknown) => {
        if (!isAppDown(error)) throw error;
        return [failedCheck('connector app', error)];
      }),
    compare: (first, second) => Promise.resolve(isDeepStrictEqual(first, second) ? 'same-login' : 'unrelated'),
  };
}

function sourceFor(registered: DescribedType, ask: Ask): SourceConnector {
  const { type, description } = registered;
  return {
    ...(description as unknown as SourceConnector),
    // A placeholder, since only its app knows the table's name.
    identify: (topic) => ({ named: [{ schema: type, name: placeKeyOf(topic) }], excluded: [] }),
    selectionOf: (topic) => topic,
    check: (footprint, topic, { isStrict }) => ask('check', footprint, topic, isStrict),
    spellKeys: (footprint, table, keys) => ask('spellKeys', footprint, table, keys),
    open: () => Promise.reject(appDown(registered)),
    remove: () => Promise.resolve(),
  };
}

function destinationFor(registered: DescribedType, ask: Ask): DestinationConnector {
  const { description } = registered;
  return {
    ...(description as unknown as DestinationConnector),
    identify: () => ({}),
    keepsAuditTrail: () => true,
    eventTermsOf: () => description.eventTerms as unknown as EventTerms,
    check: (connection, sync, tables) => ask('check', connection, sync, tables),
    open: () => Promise.reject(appDown(registered)),
    remove: () => Promise.resolve(),
  };
}

/** Adds, for each registered type whose code this process lacks, one that asks its app and moves no data. */
export function withStandIns(
  own: Connectors,
  types: readonly DescribedType[],
  directory: Pick<AppDirectory, 'askApp'>,
): Connectors {
  function completed<Connector extends { readonly type: string }>(
    kind: ConnectorKind,
    connectors: readonly Connector[],
    standIn: (registered: DescribedType, ask: Ask) => Connector,
  ): Connector[] {
    const lacking = types.filter((each) => each.kind === kind && !connectors.some(({ type }) => type === each.type));
    const askOf =
      (type: string): Ask =>
      (method, ...args) =>
        directory.askApp({ kind, type, method, args }) as Promise<never>;
    return [...connectors, ...lacking.map((registered) => standIn(registered, askOf(registered.type)))];
  }
  return {
    ...own,
    connections: completed('connection', own.connections, connectionFor),
    sources: completed('source', own.sources, sourceFor),
    destinations: completed('destination', own.destinations, destinationFor),
  };
}

/** The same environment, with stand-ins if an end of the pump's listener is another app's. */
export async function equippedFor<Environment extends PumpEnvironment>(
  environment: Environment,
  spec: PumpSpec,
): Promise<Environment> {
  if (spec.kind === 'capture') return environment;
  const { connectors, store } = environment;
  const { sources, destinations } = connectors;
  const hasBoth =
    sources.some(({ type }) => type === spec.listener.sourceType) &&
    destinations.some(({ type }) => type === spec.sync.destinationType);
  if (hasBoth) return environment;
  return { ...environment, connectors: withStandIns(connectors, await store.registeredTypes(), store) };
}
