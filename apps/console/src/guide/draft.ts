import type { Connector, JsonObject, PreviewBody } from '@millrace/api-client';
import { isObject } from '@millrace/contracts';
import { type Attachment, draftsOf, nameFor } from '../connections/attachment';
import { type Catalog, connectorOf, freeName, namesOf } from '../editing/catalog';
import type { PathStarts } from '../editing/fault-paths';
import { type Part, startsOf } from '../editing/saving';
import { fitted } from '../editing/settings-fields';
import { listOf, objectOf, textOf, type Value } from '../forms/schema';
import type { Source } from '../tables/source';

export type Side = 'source' | 'destination';

/** What has been answered about a source or a destination. */
export interface End {
  readonly connector: Connector;
  /** The name of a saved connection. Null: the new one that `attributes` describe. */
  readonly saved: string | null;
  readonly attributes: JsonObject;
  /** Of the new connection. Empty: the one that is suggested. */
  readonly name: string;
  /** A listener's `topic`, or a sync's `destination`. */
  readonly config: JsonObject;
}

export interface Answers extends Record<Side, End> {
  /** Empty: the one that is suggested. */
  readonly name: string;
  readonly listener: JsonObject;
  readonly sync: JsonObject;
}

export const connectionTypesOf = ({ connectionTypes, connectionType }: Connector): readonly string[] =>
  connectionTypes ?? [connectionType ?? ''];

export const savedFor = ({ connections }: Catalog, connector: Connector): string[] =>
  namesOf(connections.filter(({ type }) => connectionTypesOf(connector).includes(type)));

export function blankEnd(catalog: Catalog, connector: Connector, mayAdd: boolean): End {
  const [only = '', another] = savedFor(catalog, connector);
  const attributes = { type: connectionTypesOf(connector)[0] };
  return { connector, saved: mayAdd ? null : another ? '' : only, attributes, name: '', config: {} };
}

/** All that a topic names: the values that its schema requires, or its tables. */
function subjectsOf({ connector, config }: End): string[] {
  const texts = (value: Value): string[] =>
    isObject(value) ? Object.values(value).flatMap(texts).slice(0, 1) : [textOf(value)];
  const { required = [] } = connector.schema as { required?: string[] };
  if (config.tables) return listOf(config.tables).flatMap((table) => textOf(isObject(table) ? table.name : table));
  return [config.table ?? config[required.at(-1) ?? '']].flatMap(texts).filter(Boolean);
}

/** The guide's answers, as the API takes them. Nothing of it is saved before the last step. */
export class Draft {
  constructor(
    readonly catalog: Catalog,
    readonly answers: Answers,
  ) {}

  takenNames(side: Side): string[] {
    const others = side === 'destination' ? [this.connection('source')] : [];
    return namesOf([...this.catalog.connections, ...others]);
  }

  suggestedConnectionName(side: Side): string {
    const { attributes } = this.answers[side];
    const { schema = {} } = connectorOf(this.catalog, 'connection', textOf(attributes.type)) ?? {};
    return freeName(nameFor(attributes, schema), this.takenNames(side));
  }

  connection(side: Side): Attachment {
    const { saved, name, attributes: draft } = this.answers[side];
    return saved === null ? { name: name.trim() || this.suggestedConnectionName(side), draft } : { name: saved };
  }

  get subjects(): string[] {
    return subjectsOf(this.answers.source);
  }

  get suggestedName(): string {
    const [only, another] = this.subjects;
    const table = another === undefined && /^(?:[\w-]+\.)?([\w-]{1,63})$/.exec(only?.replaceAll('"', '') ?? '')?.[1];
    const wanted = `${table || this.connection('source').name}-to-${this.connection('destination').name}`;
    return freeName(wanted.slice(0, 190), namesOf([...this.catalog.listeners, ...this.catalog.syncs]));
  }

  get name(): string {
    return this.answers.name.trim() || this.suggestedName;
  }

  get source(): Source {
    const { connector } = this.answers.source;
    const connection = this.connection('source');
    const listener = { eventConnectorType: connector.type, connectionAttributes: { connection: connection.name } };
    return { connector, connection, listener: { ...listener, constants: objectOf(this.answers.listener.constants) } };
  }

  get preview(): PreviewBody {
    const connections = draftsOf([this.connection('source'), this.connection('destination')]);
    return { listener: this.listener, sync: this.sync, connections };
  }

  /** For the faults of a preview. */
  get pathStarts(): PathStarts {
    return startsOf(this.newConnections);
  }

  parts(status: 'Enabled' | 'Disabled'): Part[] {
    const { name } = this;
    return [
      ...this.newConnections,
      { kind: 'sync', name, body: this.sync },
      { kind: 'listener', name, body: { ...this.listener, dataSyncConfig: name, status } },
    ];
  }

  private get newConnections(): Part[] {
    return (['source', 'destination'] as const).flatMap((path) => {
      const { name, draft: body } = this.connection(path);
      return body ? { kind: 'connection' as const, name, body, path } : [];
    });
  }

  private get listener(): JsonObject {
    return { ...this.answers.listener, ...this.source.listener, topic: this.answers.source.config };
  }

  private get sync(): JsonObject {
    const { connector, config } = this.answers.destination;
    const destination = { ...config, type: connector.type, connection: this.connection('destination').name };
    return fitted(this.catalog, { ...this.answers.sync, destination });
  }
}
