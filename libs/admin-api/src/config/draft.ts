import { isDeepStrictEqual } from 'node:util';
import {
  type Catalog,
  connectionBody,
  haveSameContent,
  type StoredConnection,
  type StoredSync,
} from '@millrace/config-store';
import {
  CONFIG_MAPS,
  findConnector,
  hasRole,
  isObject,
  type JsonObject,
  type ListenerConfig,
  type TopicConfig,
} from '@millrace/contracts';
import { type Caller, requireRole } from '../caller';
import { HeartbeatBody, ListenerBody, SyncBody, TopicBody } from '../input/bodies';
import { Faults } from '../input/faults';
import { guessesIn } from '../input/guesses';
import { byId, byName } from '../input/row-index';
import { hasMoved } from '../input/secrets';
import { respellKeys } from '../input/spelling';
import type { AdminApiOptions } from '../options';
import { Connections } from '../resources/connections';
import { ListenerInput } from '../resources/listener-input';
import { connectionsUsedBy, type Named } from '../resources/resource';
import { Syncs } from '../resources/syncs';
import { Topics } from '../resources/topics';
import type { ConfigRequest } from './config-request';
import type { EntryReader, MapRows } from './entry-reader';
import { heldFields, stillStopped } from './stopped';

const [TOPIC_KEYS, SYNC_KEYS, LISTENER_KEYS, HEARTBEAT_KEYS] = [TopicBody, SyncBody, ListenerBody, HeartbeatBody].map(
  (type) => Object.keys(new type()),
);

export interface Asking {
  readonly options: AdminApiOptions;
  readonly request: ConfigRequest;
  readonly caller: Caller;
  /** Of new rows. They must last through the request's rounds, since the questions to the servers hold them. */
  readonly ids: Map<string, string>;
}

/** The catalog that a config asks for. Each entry is read as a PUT of it would be, but against all the others. */
export class Draft {
  readonly warnings: string[] = [];
  private readonly inline = new Map<string, StoredConnection>();

  constructor(
    private readonly asking: Asking,
    private readonly before: Catalog,
    private readonly reader: EntryReader,
  ) {}

  /** The very catalog that it began with, if nothing differs. */
  build(): Catalog {
    const { before } = this;
    const connections = this.readConnections();
    const topics = this.readTopics();
    const syncs = this.readSyncs(connections.usable);
    const usable = { ...before, connections: connections.usable, topics: topics.usable, syncs: syncs.usable };
    const listeners = this.readListeners(usable).usable;
    const others = connections.usable.filter(({ id }) => !this.inline.has(id));
    const after = {
      ...before,
      connections: [...others, ...connections.stale, ...this.inline.values()],
      topics: [...topics.usable, ...topics.stale],
      syncs: [...syncs.usable, ...syncs.stale],
      listeners,
    };
    for (const map of ['connections', 'topics'] as const)
      if (before[map].some(({ id }) => !byId<{ id: string }>(after[map], id)))
        requireRole(this.asking.caller, 'admin', `Pruning ${map}`, map);
    return CONFIG_MAPS.every((map) => areSameRows(before[map], after[map])) ? before : after;
  }

  private readConnections(): MapRows<StoredConnection> {
    const { options, request, caller } = this.asking;
    // A sync that is read too must give its secrets again if its connection moves, so it holds none back.
    const syncs = this.before.syncs.map((sync) =>
      request.prune || request.maps.syncs.has(sync.name) ? { ...sync, secrets: undefined } : sync,
    );
    const [resource, catalog] = [new Connections(options), { ...this.before, syncs }];
    return this.reader.readMap('connections', catalog.connections, (name, body, faults) => {
      const stored = byName(catalog.connections, name);
      // Compared with what is shown, so that the answer cannot confirm a guess at a secret.
      const isAsShown = stored && isDeepStrictEqual({ name, ...body }, { name, ...connectionBody(stored) });
      if (isAsShown && !hasRole(caller, 'admin')) return stored;
      requireRole(caller, 'admin', "Setting or changing a connection's attributes");
      return this.withLastingId('connection', resource.read(catalog, name, body, faults));
    });
  }

  private readTopics(): MapRows<TopicConfig> {
    const resource = new Topics(this.asking.options);
    return this.reader.readMap('topics', this.before.topics, (name, body, faults) => {
      const topic = resource.read(this.before, name, respellKeys(body, TOPIC_KEYS, '', faults), faults);
      if (!haveSameContent(topic, byName(this.before.topics, name)))
        requireRole(this.asking.caller, 'admin', 'Setting or changing a topic');
      return this.withLastingId('topic', topic);
    });
  }

  private readSyncs(connections: readonly StoredConnection[]): MapRows<StoredSync> {
    const { options, request, caller } = this.asking;
    const moved = connections.filter(({ id, type, attributes }) => {
      const old = byId(this.before.connections, id)?.attributes ?? attributes;
      return (
        old !== attributes && hasMoved(findConnector(options.connectors.connections, type).schema, attributes, old)
      );
    });
    // To a sync's secrets, a connection with a new address is another connection.
    const idOf = (id: string): string => (byId(moved, id) ? `once ${id}` : id);
    const syncs = this.before.syncs.map(({ connectionId, lookup, ...sync }) => ({
      ...sync,
      connectionId: idOf(connectionId),
      lookup: lookup && { ...lookup, connectionId: idOf(lookup.connectionId) },
    }));
    const [resource, catalog] = [new Syncs(options), { ...this.before, connections, syncs }];
    return this.reader.readMap('syncs', this.before.syncs, (name, body, faults) => {
      const sync = resource.read(catalog, name, respellKeys(body, SYNC_KEYS, '', faults), faults, caller);
      if (guessesIn(sync).length > 0)
        this.warnings.push(`The secrets given for the sync "${name}" count as changed: only an admin's are compared.`);
      if (!request.keepStopped || sync.paused || !byName(syncs, name)?.paused) return sync;
      this.warnings.push(`The sync "${name}" was paused, and stays so.`);
      return { ...sync, paused: true };
    });
  }

  private readListeners(catalog: Catalog): MapRows<ListenerConfig> {
    const { options, request, caller } = this.asking;
    return this.reader.readMap('listeners', catalog.listeners, (name, given, faults) => {
      const stored = byName(catalog.listeners, name);
      const read = (body: JsonObject, into: Faults): ListenerConfig => {
        const { listener, connection } = new ListenerInput(options, catalog, stored, into, caller).readRows(name, body);
        if (connection.name === null && !haveSameContent(connection, byId(catalog.connections, connection.id)))
          this.inline.set(connection.id, connection);
        return listener;
      };
      const { heartbeat, ...rest } = respellKeys(given, LISTENER_KEYS, '', faults);
      const body = {
        ...rest,
        heartbeat: isObject(heartbeat)
          ? respellKeys(heartbeat, HEARTBEAT_KEYS, 'heartbeat', faults)
          : (heartbeat ?? null),
      };
      const listener = read(body, faults);
      const held =
        stored && heldFields(stored, listener, request.keepStopped, () => this.usesEdited(listener, catalog));
      if (!held) return listener;
      this.warnings.push(stillStopped(stored));
      return read({ ...body, ...held }, new Faults());
    });
  }

  private usesEdited(listener: ListenerConfig, { connections, syncs }: Catalog): boolean {
    const sync = byName(syncs, listener.syncName)!;
    const isEdited = (id: string): boolean =>
      this.inline.has(id) || byId(connections, id) !== byId(this.before.connections, id);
    return sync !== byName(this.before.syncs, sync.name) || [listener, sync].flatMap(connectionsUsedBy).some(isEdited);
  }

  private withLastingId<Row extends Named & { readonly id: string }>(kind: string, row: Row): Row {
    const [{ ids }, key] = [this.asking, `${kind} ${row.name}`];
    if (byId<{ id: string }>(kind === 'topic' ? this.before.topics : this.before.connections, row.id)) return row;
    if (!ids.has(key)) ids.set(key, row.id);
    return { ...row, id: ids.get(key) };
  }
}

function areSameRows(first: readonly object[], second: readonly object[]): boolean {
  const rows = new Set(first);
  return first.length === second.length && second.every((row) => rows.has(row));
}
