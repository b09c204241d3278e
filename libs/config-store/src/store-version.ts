import { MillraceError } from '@millrace/contracts';
import type { QueryRunner } from 'typeorm';

// An older replica must not write to a store that a newer one has migrated, and a check in each statement would cost
// every statement. So a migration ends the others' connections, and each new connection looks before it is used.

export const SESSION_NAME = 'millrace-store';

const MIGRATION_LOCK = `hashtext('millrace_store migration')`;

export function requireKnownMigrations(runner: QueryRunner, executed: readonly { name: string }[]): void {
  const known = new Set(runner.dataSource.migrations.map(({ name }) => name));
  const unknown = executed.find(({ name }) => !known.has(name));
  if (!unknown) return;
  throw new MillraceError(
    'STORE_TOO_NEW',
    `The store was migrated by a newer release of Millrace: this one does not know ${unknown.name}.`,
  );
}

/** Call it in the transaction that is about to migrate. */
export async function shutOthersOut(runner: QueryRunner): Promise<void> {
  await runner.query(`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  await runner.query(
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
     WHERE application_name = $1 AND datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()
       AND pid NOT IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND pid IS NOT NULL)`,
    [SESSION_NAME],
  );
}

/** Waits out a migration that is under way. */
export async function requireKnownStore(runner: QueryRunner): Promise<void> {
  await runner.query(`SELECT pg_advisory_xact_lock_shared(${MIGRATION_LOCK})`);
  const executed = (await runner.query('SELECT name FROM millrace_store.migrations')) as { name: string }[];
  requireKnownMigrations(runner, executed);
}
