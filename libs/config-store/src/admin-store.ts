import type {
  Checkpoint,
  ConnectionAttributes,
  DeadLetter,
  DescribedType,
  JsonObject,
  ListenerConfig,
  Problem,
  PumpReport,
  SyncConfig,
  TopicConfig,
} from '@millrace/contracts';
import { type EntitySchema, In, IsNull, MoreThan } from 'typeorm';
import type { Catalog, ConnectionSummary, StoredSync, StoredToken } from './catalog';
import type { CatalogWriter, Edit } from './catalog-writer';
import { type ChangesPage, type LoggedChange, readChanges } from './change-log';
import { readDescribed } from './connector-types';
import type { Database } from './database';
import { ConnectionEntity, LISTENER_COLUMNS, ListenerEntity, SyncEntity, TokenEntity, TopicEntity } from './entities';
import { readPumpReports } from './leases';
import { readSecretRefs } from './secret-files';
import { revealed } from './sync-secrets';

/** One by name, or a page in order of name. */
export type Selection = { readonly name: string } | { readonly after: string; readonly limit: number };

export interface ListenerFacts {
  readonly lastGap: (Problem & { readonly at: Date }) | null;
  readonly deadLetters: number;
}

export interface SyncOutline extends Pick<SyncConfig, 'destination' | 'paused'> {
  /** Of its destination. */
  readonly type: string;
  readonly connection: string;
}

export interface StoredDeadLetter extends Omit<DeadLetter, 'listenerId' | 'change'> {
  /** Rises in the order of saving. */
  readonly id: string;
  readonly savedAt: Date;
  readonly bytes: number;
  /** Null if it is larger than the reader asked for. */
  readonly change: Buffer | null;
}

/** What the API needs of the store. Each read is one query. */
export class AdminStore {
  constructor(
    private readonly database: Database,
    private readonly writer: CatalogWriter,
    private readonly secretsDir: string | undefined,
  ) {}

  /** Saves the catalog that `edit` returns. Rows that differ get the new revision; if none does, nothing happens. */
  change(edit: Edit, author: string): Promise<Catalog> {
    return this.writer.change(edit, author);
  }

  /** With its secrets. */
  catalog(): Promise<Catalog> {
    return this.writer.read();
  }

  changes(page: ChangesPage): Promise<LoggedChange[]> {
    return readChanges(this.database, page);
  }

  connections(selection: Selection): Promise<ConnectionSummary[]> {
    return this.select(ConnectionEntity, selection);
  }

  connectionsById(ids: readonly string[]): Promise<ConnectionSummary[]> {
    return this.database.read((manager) => manager.findBy(ConnectionEntity, { id: In(ids) }));
  }

  topics(selection: Selection): Promise<TopicConfig[]> {
    return this.select(TopicEntity, selection);
  }

  allTopics(): Promise<TopicConfig[]> {
    return this.database.read((manager) => manager.find(TopicEntity));
  }

  tokens(selection: Selection): Promise<StoredToken[]> {
    return this.select(TokenEntity, selection);
  }

  tokenByHash(hash: string): Promise<StoredToken | null> {
    return this.database.read((manager) => manager.findOneBy(TokenEntity, { hash }));
  }

  syncs(selection: Selection): Promise<SyncConfig[]> {
    return this.select(SyncEntity, selection);
  }

  listeners(selection: Selection): Promise<ListenerConfig[]> {
    if ('name' in selection) return this.select(ListenerEntity, selection);
    const sql = `SELECT ${LISTENER_COLUMNS} FROM millrace_store.listeners WHERE name > $1 ORDER BY name LIMIT $2`;
    return this.database.query(sql, [selection.after, selection.limit]);
  }

  /** In order of name. Null stands for the default topic. */
  listenersOn(topicIds: readonly (string | null)[]): Promise<ListenerConfig[]> {
    const where = [{ topicId: In(topicIds) }, ...(topicIds.includes(null) ? [{ topicId: IsNull() }] : [])];
    return this.database.read((manager) => manager.find(ListenerEntity, { where, order: { name: 'ASC' } }));
  }

  async sourceTypesOn(connectionId: string): Promise<string[]> {
    const listeners = await this.database.read((manager) => manager.findBy(ListenerEntity, { connectionId }));
    return [...new Set(listeners.map(({ sourceType }) => sourceType))];
  }

  readSecretRefs(attributes: JsonObject): Promise<ConnectionAttributes> {
    return readSecretRefs(attributes, this.secretsDir);
  }

  registeredTypes(): Promise<DescribedType[]> {
    return this.database.read(readDescribed);
  }

  /** By the syncs' names. */
  async syncOutlines(names: readonly string[]): Promise<Map<string, SyncOutline>> {
    const rows = await this.database.query<SyncOutline & { name: string }>(
      `SELECT s.name, destination_type AS type, c.name AS connection, destination, paused
       FROM millrace_store.syncs s JOIN millrace_store.connections c ON c.id = connection_id WHERE s.name = ANY ($1)`,
      [[...new Set(names)]],
    );
    return new Map(rows.map((row) => [row.name, row]));
  }

  revealSync(sync: StoredSync): Promise<SyncConfig> {
    return revealed(sync, this.secretsDir);
  }

  pumpReports(ids: readonly string[]): Promise<Map<string, PumpReport>> {
    return readPumpReports(this.database, ids);
  }

  async checkpoints(pumpIds: readonly string[]): Promise<Map<string, Checkpoint | null>> {
    const sql = 'SELECT id, checkpoint FROM millrace_store.leases WHERE id = ANY ($1)';
    const rows = await this.database.query<{ id: string; checkpoint: Checkpoint | null }>(sql, [pumpIds]);
    return new Map(rows.map(({ id, checkpoint }) => [id, checkpoint]));
  }

  async listenerFacts(ids: readonly string[]): Promise<Map<string, ListenerFacts>> {
    const rows = await this.database.query<{ id: string; gap: Problem | null; at: Date; letters: number }>(
      `SELECT id, last_gap AS gap, last_gap_at AS at,
         (SELECT count(*)::integer FROM millrace_store.dead_letters WHERE listener_id = listeners.id) AS letters
       FROM millrace_store.listeners WHERE id = ANY ($1)`,
      [ids],
    );
    return new Map(
      rows.map(({ id, gap, at, letters }) => [id, { lastGap: gap && { ...gap, at }, deadLetters: letters }]),
    );
  }

  deadLetters(
    listenerId: string,
    page: { after: string; limit: number; maxChangeBytes: number },
  ): Promise<StoredDeadLetter[]> {
    return this.database.query(
      `SELECT id, generation, position, op, source_table AS table, problem, saved_at AS "savedAt",
         octet_length(change) AS bytes, CASE WHEN octet_length(change) <= $4 THEN change END AS change
       FROM millrace_store.dead_letters WHERE listener_id = $1 AND id > $2 ORDER BY id LIMIT $3`,
      [listenerId, page.after, page.limit, page.maxChangeBytes],
    );
  }

  private select<Row>(entity: EntitySchema<Row>, selection: Selection): Promise<Row[]> {
    const options =
      'name' in selection
        ? { where: { name: selection.name } }
        : { where: { name: MoreThan(selection.after) }, order: { name: 'ASC' as const }, take: selection.limit };
    return this.database.read((manager) => manager.find(entity as EntitySchema, options) as Promise<Row[]>);
  }
}
