import {
  type Layout,
  type Lease,
  MillraceError,
  type PumpReport,
  type PumpSpec,
  type TailWatches,
} from '@millrace/contracts';
import type { CatalogWriter } from './catalog-writer';
import type { Database } from './database';
import { PURGE_CONNECTIONS } from './housekeeping';
import { ProgressWriter } from './progress-writer';
import { WATCHES } from './tails';

const IS_LIVE = `EXISTS (
  SELECT FROM millrace_store.holders WHERE holders.id = leases.holder_id AND expires_at > clock_timestamp())`;

// The clock keeps tokens rising after a restore from a backup. The lock on the connections keeps them from being
// purged between this statement's look at them and its commit.
const ACQUIRE = `
  WITH named AS (SELECT id FROM millrace_store.connections WHERE id = ANY ($4::text[]) FOR SHARE)
  INSERT INTO millrace_store.leases (id, spec, spec_revision, connection_ids, holder_id, token)
  SELECT $1, $2, $3, $4, $5, floor(extract(epoch FROM clock_timestamp()) * 1000)
  WHERE $4 <@ ARRAY(SELECT id FROM named)
  ON CONFLICT (id) DO UPDATE
  SET spec = excluded.spec, spec_revision = excluded.spec_revision, connection_ids = excluded.connection_ids,
    holder_id = excluded.holder_id, token = greatest(leases.token + 1, excluded.token)
  WHERE leases.spec_revision <= excluded.spec_revision AND (leases.holder_id = excluded.holder_id OR NOT ${IS_LIVE})
  RETURNING token, checkpoint, status`;

type Progress = Pick<Lease, 'checkpoint' | 'status'>;
type AcquiredRow = Progress & { readonly token: string };

// The statement cannot see its own row, so the holder is added by hand.
const KEEP_ALIVE = `
  INSERT INTO millrace_store.holders VALUES ($1, clock_timestamp() + $2 * interval '1 millisecond', $3)
  ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at, role = excluded.role
  RETURNING (SELECT revision FROM millrace_store.store), ARRAY(
    SELECT id FROM millrace_store.holders WHERE role = $3 AND expires_at > clock_timestamp()
    UNION SELECT $1 WHERE $3 IS NOT NULL) AS peers, (${WATCHES}) AS watches`;

/** These calls are frequent, so each but a cut is one statement. */
export class Leases {
  private readonly progress: ProgressWriter;

  constructor(
    private readonly database: Database,
    private readonly writer: CatalogWriter,
  ) {
    this.progress = new ProgressWriter(database);
  }

  async keepAlive(
    holderId: string,
    ttlMs: number,
    role: string | null,
  ): Promise<{ revision: number; peers: string[]; watches?: TailWatches }> {
    const [row] = await this.database.query<{ revision: string; peers: string[]; watches: TailWatches | null }>(
      KEEP_ALIVE,
      [holderId, ttlMs, role],
    );
    return { revision: Number(row.revision), peers: row.peers.sort(), watches: row.watches ?? undefined };
  }

  progressOf(pumpIds: readonly string[]): Promise<Progress[]> {
    return this.database.query(
      `SELECT checkpoint, status FROM unnest($1::text[]) WITH ORDINALITY AS asked (id, place)
       LEFT JOIN millrace_store.leases USING (id) ORDER BY place`,
      [pumpIds],
    );
  }

  async heldByOthers(holderId: string): Promise<ReadonlySet<string>> {
    const rows = await this.database.query<{ id: string }>(
      `SELECT id FROM millrace_store.leases WHERE holder_id <> $1 AND ${IS_LIVE}`,
      [holderId],
    );
    return new Set(rows.map(({ id }) => id));
  }

  /** Also null for a spec so stale that a connection of it is gone: nothing could ever clean up after that pump. */
  async acquire(spec: PumpSpec, holderId: string): Promise<Lease | null> {
    const parameters = [spec.id, JSON.stringify(spec), spec.revision, spec.connectionIds, holderId];
    const [row] = await this.database.query<AcquiredRow>(ACQUIRE, parameters);
    return row ? leaseOf(this.database, this.writer, this.progress, spec, row) : null;
  }
}

export function leaseLost(pumpId: string): MillraceError {
  return new MillraceError('LEASE_LOST', `The lease of ${pumpId} has a later holder.`);
}

/** The lock on the lease makes a successor wait for the commit. */
function cut(writer: CatalogWriter, spec: PumpSpec, token: string, layout: Layout): Promise<void> {
  return writer.revise(async (manager, revision) => {
    const held = await manager.query<unknown[]>(
      'SELECT FROM millrace_store.leases WHERE id = $1 AND token = $2 FOR SHARE',
      [spec.id, token],
    );
    if (held.length === 0) throw leaseLost(spec.id);
    if (spec.kind === 'capture') return false;
    const [, updated] = await manager.query<[unknown, number]>(
      'UPDATE millrace_store.listeners SET layout = $3, revision = $4 WHERE id = $1 AND revision <= $2',
      [spec.listener.id, spec.revision, JSON.stringify(layout), revision],
    );
    return updated > 0;
  });
}

function leaseOf(
  database: Database,
  writer: CatalogWriter,
  progress: ProgressWriter,
  spec: PumpSpec,
  { token, checkpoint, status }: AcquiredRow,
): Lease {
  const whileHeld = (statement: string): Promise<unknown[]> =>
    database.query(`${statement} WHERE id = $1 AND token = $2`, [spec.id, token]);
  const write = async (column: 'checkpoint' | 'status', value: object): Promise<void> => {
    if (!(await progress.write(spec.id, token, column, value))) throw leaseLost(spec.id);
  };
  return {
    token: Number(token),
    checkpoint,
    status,
    save: (next) => write('checkpoint', next),
    report: (next) => write('status', next),
    cut: (layout) => cut(writer, spec, token, layout),
    async release() {
      await whileHeld('UPDATE millrace_store.leases SET holder_id = NULL');
    },
    async remove() {
      await whileHeld('DELETE FROM millrace_store.leases');
      await database.query(PURGE_CONNECTIONS);
    },
  };
}

export async function readPumpReports(database: Database, ids: readonly string[]): Promise<Map<string, PumpReport>> {
  const rows = await database.query<PumpReport & { id: string }>(
    `SELECT leases.id, status, spec_revision::float8 AS "specRevision", (expires_at > clock_timestamp()) IS TRUE AS live,
       floor(extract(epoch FROM expires_at) * 1000)::float8 AS "heldUntilMs"
     FROM millrace_store.leases LEFT JOIN millrace_store.holders ON holders.id = holder_id WHERE leases.id = ANY ($1)`,
    [ids],
  );
  return new Map(rows.map(({ id, ...report }) => [id, report]));
}
