import { randomUUID } from 'node:crypto';
import type { Json } from '@millrace/contracts';
import type { Database } from './database';
import { leaseLost } from './leases';

/** The large parts of the leases' cursors. */
export class Ledgers {
  constructor(private readonly database: Database) {}

  async write(pumpId: string, body: Json): Promise<string> {
    const id = randomUUID();
    const written = await this.database.query(
      `INSERT INTO millrace_store.ledgers (pump_id, id, body)
       SELECT id, $2, $3 FROM millrace_store.leases WHERE id = $1 FOR KEY SHARE RETURNING id`,
      [pumpId, id, JSON.stringify(body)],
    );
    if (written.length === 0) throw leaseLost(pumpId);
    return id;
  }

  async read(pumpId: string, id: string): Promise<Json> {
    const sql = 'SELECT body FROM millrace_store.ledgers WHERE pump_id = $1 AND id = $2';
    const [row] = await this.database.query<{ body: Json }>(sql, [pumpId, id]);
    return row?.body ?? null;
  }

  async prune(pumpId: string, keptId: string): Promise<void> {
    await this.database.query(
      `DELETE FROM millrace_store.ledgers
       WHERE pump_id = $1 AND number < (SELECT number FROM millrace_store.ledgers WHERE pump_id = $1 AND id = $2)`,
      [pumpId, keptId],
    );
  }
}
