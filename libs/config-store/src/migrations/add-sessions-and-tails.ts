import type { MigrationInterface, QueryRunner } from 'typeorm';

// Tails are unlogged, so that their rows reach neither the store's WAL nor a standby.
export class AddSessionsAndTails implements MigrationInterface {
  readonly name = 'AddSessionsAndTails0000000000002';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE millrace_store.sign_ins (
        hash text PRIMARY KEY,
        owner text NOT NULL,
        kind text NOT NULL,
        proof text NOT NULL,
        expires_at timestamptz NOT NULL
      );

      CREATE UNLOGGED TABLE millrace_store.tails (
        listener_id text PRIMARY KEY,
        watch_id text NOT NULL,
        watched_until timestamptz NOT NULL,
        version text,
        sealed bytea
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE millrace_store.sign_ins, millrace_store.tails');
  }
}
