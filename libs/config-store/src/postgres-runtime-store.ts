import { isDeepStrictEqual } from 'node:util';
import {
  type AppCall,
  type ConnectionAttributes,
  type DescribedType,
  type Json,
  connectionIdsOf,
  type Copier,
  type DeadLetter,
  type Position,
  type FiledRequest,
  type Layout,
  type ListenerConfig,
  MillraceError,
  type Problem,
  problemOf,
  type PumpSpec,
  type RuntimeStore,
  type Snapshot,
  type SyncConfig,
  type TailWindow,
  type WorkerTopic,
} from '@millrace/contracts';
import { type Catalog, nextGeneration } from './catalog';
import type { CatalogWriter } from './catalog-writer';
import { SYSTEM_AUTHOR } from './change-log';
import type { ConnectorCalls } from './connector-calls';
import { readDescribed, readRegistered } from './connector-types';
import { readLatestRequests, readRequests } from './copy-requests';
import type { Database } from './database';
import { dropCopiedLetters, saveLetter } from './dead-letters';
import { ConnectionEntity, ListenerEntity, StoreEntity, SyncEntity, TopicEntity } from './entities';
import { Leases } from './leases';
import { Ledgers } from './ledgers';
import type { PreparedStore } from './prepare-store';
import { readSecretRefs } from './secret-files';
import { findSealedSyncs, revealed, unsealSync } from './sync-secrets';
import type { Tails } from './tails';

export class PostgresRuntimeStore implements RuntimeStore {
  readonly storeId: string;
  private readonly leases: Leases;
  private readonly ledgers: Ledgers;

  constructor(
    private readonly database: Database,
    private readonly prepared: PreparedStore,
    private readonly writer: CatalogWriter,
    private readonly secretsDir: string | undefined,
    private readonly calls: ConnectorCalls,
    private readonly tails: Tails,
  ) {
    this.storeId = prepared.storeId;
    this.leases = new Leases(database, writer);
    this.ledgers = new Ledgers(database);
  }

  readonly keepAlive: Leases['keepAlive'] = (...given) => this.leases.keepAlive(...given);
  readonly progressOf: Leases['progressOf'] = (pumpIds) => this.leases.progressOf(pumpIds);
  readonly heldByOthers: Leases['heldByOthers'] = (holderId) => this.leases.heldByOthers(holderId);
  readonly acquire: Leases['acquire'] = (spec, holderId) => this.leases.acquire(spec, holderId);
  readonly writeLedger: Ledgers['write'] = (pumpId, body) => this.ledgers.write(pumpId, body);
  readonly readLedger: Ledgers['read'] = (pumpId, id) => this.ledgers.read(pumpId, id);
  readonly pruneLedgers: Ledgers['prune'] = (pumpId, keptId) => this.ledgers.prune(pumpId, keptId);

  snapshot(): Promise<Snapshot> {
    return this.database.transaction('REPEATABLE READ', async ({ manager }) => {
      const [{ revision }] = await manager.find(StoreEntity);
      const connections = await manager.findBy(ConnectionEntity, { deleted: false });
      const leases = await manager.query<{ spec: PumpSpec }[]>('SELECT spec FROM millrace_store.leases ORDER BY id');
      return {
        revision,
        connections: connections.map((connection) => ({ id: connection.id, revision: connection.revision })),
        topics: await manager.find(TopicEntity, { order: { name: 'ASC' } }),
        syncs: await manager.find(SyncEntity, { order: { name: 'ASC' } }),
        listeners: await manager.find(ListenerEntity, { order: { name: 'ASC' } }),
        leased: leases.map(({ spec }) => spec),
        latestRequests: await readLatestRequests(manager),
        registered: await readRegistered(manager),
      };
    });
  }

  async connectionAttributes(id: string): Promise<ConnectionAttributes> {
    const row = await this.database.read((manager) => manager.findOneBy(ConnectionEntity, { id }));
    if (!row) throw new MillraceError('NOT_FOUND', `The connection ${id} has been deleted.`);
    return readSecretRefs(this.prepared.cipher.unseal(row.sealed, id), this.secretsDir);
  }

  registeredTypes(): Promise<DescribedType[]> {
    return this.database.read(readDescribed);
  }

  askApp(call: AppCall): Promise<Json> {
    return this.calls.ask(call);
  }

  saveTail(listenerId: string, window: TailWindow): Promise<void> {
    return this.tails.save(listenerId, window);
  }

  async revealSync(sync: SyncConfig): Promise<SyncConfig> {
    const [row] = await this.database.read((manager) => findSealedSyncs(manager, sync.name));
    const placesOf = ({ connectionId, destination, lookup }: SyncConfig): unknown => [
      connectionId,
      destination,
      lookup,
    ];
    if (!row?.sealed || !isDeepStrictEqual(placesOf(row), placesOf(sync)))
      throw new MillraceError('LEASE_LOST', `The sync "${sync.name}" has just been changed.`);
    return revealed({ ...sync, secrets: unsealSync(row, this.prepared.cipher).secrets }, this.secretsDir);
  }

  disableListener(listenerId: string, revision: number, problem: Problem): Promise<void> {
    return this.amend(listenerId, revision, (listener) => ({
      ...listener,
      status: 'Disabled',
      problem: plain(problem),
    }));
  }

  deactivateListener(listenerId: string, revision: number, problem: Problem): Promise<void> {
    return this.amend(listenerId, revision, (listener) => ({ ...listener, active: false, problem: plain(problem) }));
  }

  startGeneration(listenerId: string, revision: number, cause: Problem, after?: number): Promise<void> {
    return this.amend(listenerId, revision, (listener) =>
      nextGeneration({ ...listener, generation: after ?? listener.generation }, plain(cause)),
    );
  }

  async recordGap(listenerId: string, gap: Problem): Promise<void> {
    await this.database.query('UPDATE millrace_store.listeners SET last_gap = $2, last_gap_at = now() WHERE id = $1', [
      listenerId,
      JSON.stringify(plain(gap)),
    ]);
  }

  async isCurrent(listenerId: string, revision: number): Promise<boolean> {
    const sql = 'SELECT FROM millrace_store.listeners WHERE id = $1 AND revision <= $2';
    return (await this.database.query(sql, [listenerId, revision])).length > 0;
  }

  /** Counted here, because PostgreSQL cannot look into JSON that holds a NUL, as a layout's warnings may. */
  async lanesPerPartition(topic: WorkerTopic, exceptListenerId: string): Promise<Record<number, number>> {
    const rows = await this.database.query<{ layout: Layout }>(
      'SELECT layout FROM millrace_store.listeners WHERE id <> $1 AND layout IS NOT NULL',
      [exceptListenerId],
    );
    const counts: Record<number, number> = {};
    for (const { layout } of rows) {
      if (layout.topic.id !== topic.id || layout.topic.partitions !== topic.partitions) continue;
      for (const { partition } of layout.lanes) counts[partition] = (counts[partition] ?? 0) + 1;
    }
    return counts;
  }

  saveDeadLetter(letter: DeadLetter): Promise<void> {
    return saveLetter(this.database, { ...letter, problem: plain(letter.problem) });
  }

  dropCopiedLetters(listenerId: string, copier: Copier, after: Position): Promise<void> {
    return dropCopiedLetters(this.database, listenerId, copier, after);
  }

  copyRequests(listenerId: string, generation: number, afterId: number): Promise<FiledRequest[]> {
    return readRequests(this.database, listenerId, generation, afterId);
  }

  maskKey(): Promise<string> {
    return Promise.resolve(this.prepared.maskKey);
  }

  private async amend(id: string, revision: number, edit: (listener: ListenerConfig) => ListenerConfig): Promise<void> {
    await this.writer.change(
      (catalog) => ({
        ...catalog,
        listeners: catalog.listeners.map((listener) =>
          listener.id === id && latestRevision(listener, catalog) <= revision ? edit(listener) : listener,
        ),
      }),
      SYSTEM_AUTHOR,
    );
  }
}

function latestRevision(listener: ListenerConfig, catalog: Catalog): number {
  const sync = catalog.syncs.find(({ name }) => name === listener.syncName);
  const used = sync ? connectionIdsOf(listener, sync) : [listener.connectionId];
  const connections = catalog.connections.filter(({ id }) => used.includes(id));
  return Math.max(listener.revision, sync?.revision ?? 0, ...connections.map(({ revision }) => revision));
}

/** A `MillraceError` is a `Problem` too, but would lose its message as JSON. */
function plain(problem: Problem): Problem {
  return problemOf(MillraceError.from(problem));
}
