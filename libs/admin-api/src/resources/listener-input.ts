import { isDeepStrictEqual } from 'node:util';
import { type Catalog, connectionBody, newId, type StoredConnection } from '@millrace/config-store';
import {
  findConnector,
  DEFAULT_TOPIC,
  takeKey,
  type JsonObject,
  type ListenerConfig,
  type Route,
  type SourceConnector,
  type SourceInput,
  type Topology,
} from '@millrace/contracts';
import { type Caller, requireRole } from '../caller';
import { LISTENER_STATUS } from '../http/listener-schemas';
import { HOMES_BEYOND_LISTENER, ListenerBody } from '../input/bodies';
import { readConnection } from '../input/connection-input';
import { readConnectorConfig } from '../input/connector-schema';
import { readEnvelope } from '../input/envelope';
import type { Faults } from '../input/faults';
import { gatherHeartbeat, readHeartbeat } from '../input/heartbeat-input';
import { findConnection, findNamed, findType } from '../input/references';
import { byId, byName } from '../input/row-index';
import { readConstants, readSelection } from '../input/shaping-input';
import type { AdminApiOptions } from '../options';
import { replacing } from './resource';
import { namesDefaultTopic } from './topic-name';

type Settings = Omit<ListenerConfig, keyof Origin | keyof Lifecycle>;
type Origin = Pick<ListenerConfig, 'id' | 'generation' | 'generationCause' | 'captureId' | 'layout' | 'revision'>;
type Lifecycle = Pick<ListenerConfig, 'status' | 'active' | 'started' | 'problem'>;

const READ_ONLY = ['name', 'dryRun', ...Object.keys(LISTENER_STATUS)];

export const defaultRoute = (topology: Topology): Route => (topology === 'standalone' ? 'direct' : 'cluster');

/** Puts one listener's body into a catalog. */
export class ListenerInput {
  constructor(
    private readonly options: AdminApiOptions,
    private readonly catalog: Catalog,
    private readonly stored: ListenerConfig | undefined,
    private readonly faults: Faults,
    private readonly caller: Caller,
  ) {}

  read(name: string, given: JsonObject): Catalog {
    const { catalog, stored } = this;
    const { listener, connection } = this.readRows(name, given);
    return {
      ...catalog,
      connections: [...catalog.connections.filter(({ id }) => id !== connection.id), connection],
      listeners: replacing(catalog.listeners, stored, listener),
    };
  }

  readRows(name: string, given: JsonObject): { listener: ListenerConfig; connection: StoredConnection } {
    const { options, catalog, stored, faults } = this;
    const body = readEnvelope(ListenerBody, gatherHeartbeat(given), faults, {
      readOnly: READ_ONLY,
      homes: HOMES_BEYOND_LISTENER,
    });
    const heartbeat = readHeartbeat(body.heartbeat ?? {}, catalog, options, faults);
    const source = findType(options.connectors.sources, body.eventConnectorType, 'eventConnectorType', faults);
    const typed = { topic: body.topic, attributes: body.connectionAttributes };
    const own = source ? this.translate(source, typed) : {};
    const topic = source && own.topic && readSelection(readConnectorConfig(source, own.topic, 'topic', faults), faults);
    const constants = readConstants(body.constants ?? {}, faults);
    const connection = source && own.attributes && this.readAttributes(source, own.attributes);
    const sync = findNamed('sync', catalog.syncs, body.dataSyncConfig, 'dataSyncConfig', faults);
    const topicId = this.readTopicId(body.assignedTopic);
    faults.throwIfAny();
    if (!topic || !connection || !sync) throw new Error('A part of the listener is missing, and no fault says so.');

    const settings: Settings = {
      name,
      sourceType: source.type,
      connectionId: connection.id,
      topic,
      constants,
      syncName: sync.name,
      topicId,
      ordering: body.ordering ?? null,
      autoOffsetReset: body.autoOffsetReset ?? null,
      route: body.route ?? defaultRoute(options.topology),
      ...heartbeat,
    };
    const origin = stored ?? newOrigin();
    const captureId = source.capture ? (origin.captureId ?? newId()) : null;
    return { listener: { ...origin, captureId, ...settings, ...this.lifecycle(body) }, connection };
  }

  private translate(source: SourceConnector, typed: Partial<SourceInput>): Partial<SourceInput> {
    const { topic, attributes } = typed;
    if (!topic || !attributes) return typed;
    let translated: Partial<SourceInput> = {};
    this.faults.attempt('', () => (translated = source.translate?.({ topic, attributes }) ?? typed));
    return translated;
  }

  private readTopicId(name: string | undefined): string | null {
    if (!name || namesDefaultTopic(name)) return null;
    const known = byName(this.catalog.topics, name);
    if (known) return known.id;
    const topics = [...this.catalog.topics, { id: null, name: DEFAULT_TOPIC }];
    return findNamed('topic', topics, name, 'assignedTopic', this.faults)?.id ?? null;
  }

  /** Either the name of a connection, or the attributes of one that the listener owns. */
  private readAttributes(source: SourceConnector, attributes: JsonObject): StoredConnection | undefined {
    const { catalog, faults } = this;
    const path = 'connectionAttributes';
    const [name, inline] = takeKey(attributes, 'connection');
    const current = byId(catalog.connections, this.stored?.connectionId);
    const stored = current?.name === null ? current : undefined;
    // Compared with what is shown, so that the answer cannot confirm a guess at a secret.
    const touchesInline = stored
      ? !isDeepStrictEqual({ type: stored.type, ...attributes }, connectionBody(stored))
      : name === undefined;
    if (touchesInline) requireRole(this.caller, 'admin', "Setting or changing a connection's attributes", path);
    if (name !== undefined) {
      if (Object.values(inline).some((value) => value !== null)) {
        const fix = 'Give either "connection" or the attributes. In a PATCH, set the other to null.';
        faults.add(path, 'names a connection, and also has attributes of its own', fix);
      }
      return findConnection(catalog, source.connectionTypes, name, `${path}.connection`, faults);
    }
    const types = source.connectionTypes.map((type) => findConnector(this.options.connectors.connections, type));
    const kept = types.find(({ type }) => type === stored?.type) ?? types[0];
    const [typeName = kept.type, given] = takeKey(inline, 'type');
    const type = findType(types, typeName, `${path}.type`, faults) ?? kept;
    return readConnection(type, { name: null, given, stored, path, otherKeys: ['connection'] }, faults);
  }

  private lifecycle(body: Partial<ListenerBody>): Lifecycle {
    const old: Lifecycle = this.stored ?? { status: 'Disabled', active: true, started: false, problem: null };
    const { status = old.status, active = old.active } = body;
    // While it is still inactive, the problem is all that says why.
    const revived = active && (!old.active || (status === 'Enabled' && old.status === 'Disabled'));
    return { status, active, started: old.started || status === 'Enabled', problem: revived ? null : old.problem };
  }
}

function newOrigin(): Origin {
  return { id: newId(), generation: 1, generationCause: null, captureId: null, layout: null, revision: 0 };
}
