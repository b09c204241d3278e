import type { CallOptions, Connection, Connector, Listener, Sync, Topic } from '@millrace/api-client';
import type { UseQueryResult } from '@tanstack/react-query';
import { useId } from 'react';
import { api } from '../api/client';
import { useLive, useRead } from '../api/queries';
import { textOf } from '../forms/schema';
import { listenerPath, syncPath } from '../shell/location';

const LIST_EVERY_MS = 15_000;

/** All that a form may refer to. */
export interface Catalog {
  readonly connectors: readonly Connector[];
  readonly connections: readonly Connection[];
  readonly syncs: readonly Sync[];
  readonly listeners: readonly Listener[];
  readonly topics: readonly Topic[];
}

async function read(options: CallOptions): Promise<Catalog> {
  const [connectors, connections, syncs, listeners, topics] = await Promise.all([
    api.connectors(options),
    api.connections.all(options),
    api.syncs.all(options),
    api.listeners.all(options),
    api.topics.all(options),
  ]);
  return { connectors, connections, syncs, listeners, topics };
}

/** Read anew for each form, which would otherwise begin with what the page before it had. */
export const useCatalog = (): UseQueryResult<Catalog> => useRead(['catalog', useId()], read);

export const useLiveCatalog = (): UseQueryResult<Catalog> => useLive(['catalog'], read, LIST_EVERY_MS);

export const connectorOf = ({ connectors }: Catalog, kind: Connector['kind'], type: string): Connector | undefined =>
  connectors.find((connector) => connector.kind === kind && connector.type === type);

export const namesOf = (rows: readonly { name: string }[]): string[] => rows.map(({ name }) => name);

export function freeName(wanted: string, taken: readonly string[]): string {
  const used = new Set(taken);
  let name = wanted;
  for (let number = 2; used.has(name); number++) name = `${wanted}-${number}`;
  return name;
}

export interface User {
  readonly name: string;
  readonly href: string;
}

function gather(uses: readonly (readonly [used: string, user: User])[]): Map<string, User[]> {
  const users = new Map<string, User[]>();
  for (const [used, user] of uses) users.set(used, [...(users.get(used) ?? []), user]);
  return users;
}

export const usersOfSyncs = ({ listeners }: Catalog): Map<string, User[]> =>
  gather(listeners.map(({ name, dataSyncConfig }) => [dataSyncConfig, { name, href: listenerPath(name) }]));

export function usersOfConnections({ listeners, syncs }: Catalog): Map<string, User[]> {
  const uses = (user: User, ...connections: string[]): [string, User][] =>
    [...new Set(connections)].map((connection) => [connection, user]);
  return gather([
    ...listeners.flatMap(({ name, connectionAttributes, heartbeat }) =>
      uses({ name, href: listenerPath(name) }, textOf(connectionAttributes.connection), heartbeat?.connection ?? ''),
    ),
    ...syncs.flatMap(({ name, destination, lookup }) =>
      uses({ name, href: syncPath(name) }, destination.connection, textOf(lookup?.connection)),
    ),
  ]);
}

/** What to check a saved connection for. One that is only written to must not fail for what a source needs. */
export function purposeOf({ listeners, syncs }: Catalog, name: string): 'destination' | undefined {
  const isRead = listeners.some(({ connectionAttributes }) => connectionAttributes.connection === name);
  return !isRead && syncs.some(({ destination }) => destination.connection === name) ? 'destination' : undefined;
}
