import { type EntityManager, type EntitySchema, In } from 'typeorm';
import { type Catalog, haveSameContent } from './catalog';
import { logChanges } from './change-log';
import type { Cipher } from '@millrace/values';
import type { Database } from './database';
import { endOutdatedJobs } from './end-jobs';
import { ConnectionEntity, ListenerEntity, StoreEntity, SyncEntity, TokenEntity, TopicEntity } from './entities';
import { PURGE_CONNECTIONS } from './housekeeping';
import { findSealedSyncs, sealSync, unsealSync } from './sync-secrets';

/** Gives the catalog as it should be. It runs under the store's lock, so it cannot wait for anything. */
export type Edit = (catalog: Catalog) => Catalog;

const ROWS_AT_ONCE = 100;

interface Difference<Row> {
  readonly changed: readonly Row[];
  readonly removed: readonly string[];
}

/** The one way in which config changes. Writers take turns on the store's row, which holds the revision. */
export class CatalogWriter {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
    private readonly announce: () => void,
  ) {}

  /** Saves what differs, under a new revision, logs it as the work of `author`, and gives the catalog as it then is. */
  async change(edit: Edit, author: string): Promise<Catalog> {
    let catalog!: Catalog;
    await this.revise(async (manager, revision) => {
      const before = (catalog = await this.load(manager));
      if (!(await this.save(manager, before, edit(before), revision))) return false;
      catalog = await this.load(manager);
      await endOutdatedJobs(manager, before, catalog);
      await logChanges(manager, before, catalog, author);
      return true;
    });
    return catalog;
  }

  read(): Promise<Catalog> {
    return this.database.transaction('REPEATABLE READ', ({ manager }) => this.load(manager));
  }

  /** `write` gets the next revision, and says whether it used it. */
  async revise(write: (manager: EntityManager, revision: number) => Promise<boolean>): Promise<void> {
    const changed = await this.database.transaction('READ COMMITTED', async ({ manager }) => {
      const [store] = await manager.find(StoreEntity, { lock: { mode: 'pessimistic_write' } });
      // After a rotation by another app, nothing more may be sealed with the old key.
      this.cipher.unseal(store.keyProof, store.id);
      const revision = store.revision + 1;
      if (!(await write(manager, revision))) return false;
      await manager.update(StoreEntity, { id: store.id }, { revision });
      return true;
    });
    if (changed) this.announce();
  }

  private async load(manager: EntityManager): Promise<Catalog> {
    const connections = await manager.findBy(ConnectionEntity, { deleted: false });
    return {
      connections: connections.map(({ id, name, type, visible, revision, sealed }) => {
        return { id, name, type, visible, revision, attributes: this.cipher.unseal(sealed, id) };
      }),
      topics: await manager.find(TopicEntity),
      syncs: (await findSealedSyncs(manager)).map((row) => unsealSync(row, this.cipher)),
      listeners: await manager.find(ListenerEntity),
      tokens: await manager.find(TokenEntity),
    };
  }

  private async save(manager: EntityManager, before: Catalog, after: Catalog, revision: number): Promise<boolean> {
    const connections = difference(before.connections, after.connections, ({ id }) => id);
    const syncs = difference(before.syncs, after.syncs, ({ name }) => name);
    const listeners = difference(before.listeners, after.listeners, ({ id }) => id);
    const topics = difference(before.topics, after.topics, ({ id }) => id);
    const tokens = difference(before.tokens, after.tokens, ({ name }) => name);
    const differences = [connections, topics, syncs, listeners, tokens];
    if (differences.every(({ changed, removed }) => changed.length + removed.length === 0)) return false;

    const upsert = async (entity: EntitySchema, key: string, rows: readonly object[]): Promise<void> => {
      for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
        const some = rows.slice(at, at + ROWS_AT_ONCE).map((row) => ({ ...row, revision }));
        await manager.upsert(entity, some, [key]);
      }
    };
    const remove = async (entity: EntitySchema, key: string, values: readonly string[]): Promise<void> => {
      if (values.length > 0) await manager.delete(entity, { [key]: In(values) });
    };
    for (const id of connections.removed) {
      await manager.update(ConnectionEntity, { id }, { name: null, deleted: true, revision });
    }
    const sealed = connections.changed.map(({ attributes, ...row }) => {
      return { ...row, sealed: this.cipher.seal(attributes, row.id), deleted: false };
    });
    await upsert(ConnectionEntity, 'id', sealed);
    for (const topic of topics.changed) {
      // Pumps restart on a later revision. A topic's name is nothing to them, and its size is part of its listeners' work.
      const renamed = before.topics.find(({ id, size }) => id === topic.id && size === topic.size);
      await manager.upsert(TopicEntity, { ...topic, revision: renamed?.revision ?? revision }, ['id']);
      if (!renamed) await manager.update(ListenerEntity, { topicId: topic.id, route: 'cluster' }, { revision });
    }
    await remove(ListenerEntity, 'id', listeners.removed);
    await upsert(
      SyncEntity,
      'name',
      syncs.changed.map((sync) => sealSync(sync, this.cipher)),
    );
    await upsert(ListenerEntity, 'id', listeners.changed);
    await remove(SyncEntity, 'name', syncs.removed);
    await remove(TopicEntity, 'id', topics.removed);
    for (const token of tokens.changed) await manager.upsert(TokenEntity, token, ['name']);
    await remove(TokenEntity, 'name', tokens.removed);
    if (connections.removed.length > 0) await manager.query(PURGE_CONNECTIONS);
    return true;
  }
}

function difference<Row extends object>(
  before: readonly Row[],
  after: readonly Row[],
  keyOf: (row: Row) => string,
): Difference<Row> {
  const stored = new Map(before.map((row) => [keyOf(row), row]));
  const kept = new Set(after.map(keyOf));
  return {
    changed: after.filter((row) => !haveSameContent(row, stored.get(keyOf(row)))),
    removed: [...stored.keys()].filter((key) => !kept.has(key)),
  };
}
