import { randomBytes } from 'node:crypto';
import { type Logger, MillraceError } from '@millrace/contracts';
import { type EntityManager, MigrationExecutor, type QueryRunner } from 'typeorm';
import { Cipher } from '@millrace/values';
import type { Database } from './database';
import { ConnectionEntity, StoreEntity, SyncEntity, type StoreRow } from './entities';
import { requireKnownMigrations, shutOthersOut } from './store-version';
import { findSealedSyncs, sealedAs } from './sync-secrets';

export interface Keys {
  readonly secretKey: string;
  /** Given, and if it is the store's key, everything is encrypted anew under `secretKey`. */
  readonly previousSecretKey?: string;
}

export interface PreparedStore {
  readonly storeId: string;
  readonly cipher: Cipher;
  readonly maskKey: string;
}

/** Migrates the store and settles its key, in one transaction that apps starting together take in turn. */
export function prepareStore(database: Database, keys: Keys, logger: Logger): Promise<PreparedStore> {
  return database.transaction('READ COMMITTED', async (runner) => {
    await runner.query(`SELECT pg_advisory_xact_lock(hashtext('millrace_store'))`);
    await migrate(runner);

    const { manager } = runner;
    const [existing] = await manager.find(StoreEntity, { lock: { mode: 'pessimistic_write' } });
    const storeId = existing?.id ?? randomBytes(4).toString('hex');
    const cipher = new Cipher(keys.secretKey, storeId);
    if (!existing) {
      const keyProof = cipher.seal({ maskKey: randomBytes(32).toString('base64') }, storeId);
      await manager.insert(StoreEntity, { id: storeId, revision: 0, keyProof });
    } else if (!cipher.tryUnseal(existing.keyProof, storeId)) {
      await rotate(manager, existing, keys, cipher);
      logger.info({}, "Encrypted the store's secrets with the new key");
    }
    const [{ keyProof }] = await manager.find(StoreEntity);
    return { storeId, cipher, maskKey: cipher.unseal(keyProof, storeId).maskKey as string };
  });
}

async function migrate(runner: QueryRunner): Promise<void> {
  // IF NOT EXISTS would ask for the right to create schemas even where an administrator has made this one.
  const [{ found }] = (await runner.query(`SELECT to_regnamespace('millrace_store') IS NOT NULL AS found`)) as [
    { found: boolean },
  ];
  if (!found) await runner.query('CREATE SCHEMA millrace_store');

  const executor = new MigrationExecutor(runner.dataSource, runner);
  const executed = await executor.getExecutedMigrations();
  requireKnownMigrations(runner, executed);
  if (executed.length > 0 && executed.length < runner.dataSource.migrations.length) await shutOthersOut(runner);
  await executor.executePendingMigrations();
}

async function rotate(manager: EntityManager, store: StoreRow, keys: Keys, cipher: Cipher): Promise<void> {
  const previous = keys.previousSecretKey ? new Cipher(keys.previousSecretKey, store.id) : null;
  if (!previous?.tryUnseal(store.keyProof, store.id)) {
    const tried = previous
      ? 'Neither MILLRACE_SECRET_KEY nor MILLRACE_SECRET_KEY_PREVIOUS is'
      : 'MILLRACE_SECRET_KEY is not';
    throw new MillraceError('SECRET_KEY_WRONG', `${tried} the key that this store's secrets are encrypted with.`);
  }
  const reseal = (sealed: Buffer, id: string): Buffer => cipher.seal(previous.unseal(sealed, id), id);
  for (const { id, sealed } of await manager.find(ConnectionEntity)) {
    await manager.update(ConnectionEntity, { id }, { sealed: reseal(sealed, id) });
  }
  for (const { name, sealed } of await findSealedSyncs(manager)) {
    if (sealed) await manager.update(SyncEntity, { name }, { sealed: reseal(sealed, sealedAs(name)) });
  }
  await manager.update(StoreEntity, { id: store.id }, { keyProof: reseal(store.keyProof, store.id) });
}
