import { isDeepStrictEqual } from 'node:util';
import {
  type Catalog,
  connectionBody,
  type ConnectionSummary,
  type Selection,
  type StoredConnection,
  type StoredSync,
} from '@millrace/config-store';
import { takeKey, type JsonObject } from '@millrace/contracts';
import { readConnection } from '../input/connection-input';
import type { Faults } from '../input/faults';
import { findType } from '../input/references';
import { byName } from '../input/row-index';
import { hasMoved } from '../input/secrets';
import { connectionsUsedBy, type Named, replacing, Resource } from './resource';

/** Whether the part of a sync that uses the connection has secrets in the store. */
function keepsSecretsFor(id: string, { connectionId, destination, lookup, secrets }: StoredSync): boolean {
  if (!secrets) return false;
  if (connectionId === id && !isDeepStrictEqual(secrets.destination, destination)) return true;
  return lookup?.connectionId === id && !isDeepStrictEqual(secrets.lookup, lookup.request);
}

export class Connections extends Resource<ConnectionSummary> {
  protected readonly kind = 'connection';

  protected select(selection: Selection): Promise<ConnectionSummary[]> {
    return this.store.connections(selection);
  }

  protected rowsOf({ connections }: Catalog): readonly ConnectionSummary[] {
    return connections;
  }

  protected readonly bodyOf = connectionBody;

  protected withBody(catalog: Catalog, name: string, body: JsonObject, faults: Faults): Catalog {
    const connection = this.read(catalog, name, body, faults);
    return { ...catalog, connections: replacing(catalog.connections, byName(catalog.connections, name), connection) };
  }

  read(catalog: Catalog, name: string, body: JsonObject, faults: Faults): StoredConnection {
    const [typeName, given] = takeKey(takeKey(body, 'name')[1], 'type');
    const type = findType(this.options.connectors.connections, typeName, 'type', faults);
    const stored = byName(catalog.connections, name);
    if (stored && type && stored.type !== type.type) this.refuseIfInUse(catalog, stored);
    const connection = type && readConnection(type, { name, given, stored, path: '', otherKeys: ['type'] }, faults);
    if (stored && connection && hasMoved(type.schema, connection.attributes, stored.attributes)) {
      const holder = catalog.syncs.find((sync) => keepsSecretsFor(stored.id, sync));
      const fix = 'Make a new connection, and give it to the sync together with its secrets.';
      if (holder)
        faults.add(
          'url',
          `has another host or port, which would get the secrets of the sync "${holder.name}"`,
          fix,
          'SECRET_REQUIRED',
        );
    }
    faults.throwIfAny();
    return connection!;
  }

  protected without(catalog: Catalog, connection: ConnectionSummary): Catalog {
    this.refuseIfInUse(catalog, connection);
    return { ...catalog, connections: catalog.connections.filter(({ id }) => id !== connection.id) };
  }

  private refuseIfInUse({ syncs, listeners }: Catalog, connection: ConnectionSummary): void {
    const usesIt = (row: Named): boolean => connectionsUsedBy(row).includes(connection.id);
    this.refuseIfUsed(connection, {
      sync: syncs.filter(usesIt),
      listener: listeners.filter(
        (listener) => usesIt(listener) || listener.heartbeatTopic?.connection?.id === connection.id,
      ),
    });
  }
}
