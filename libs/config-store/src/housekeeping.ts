/** A deleted connection is kept while a lease names it, because its pump still has a slot or a mark to remove. */
export const PURGE_CONNECTIONS = `
  DELETE FROM millrace_store.connections c
  WHERE deleted AND NOT EXISTS (SELECT FROM millrace_store.leases WHERE c.id = ANY (connection_ids))`;

/** One that a lease still names tells since when nobody has run that pump. */
export const PRUNE_HOLDERS = `
  DELETE FROM millrace_store.holders WHERE expires_at < now() - interval '1 hour'
    AND NOT EXISTS (SELECT FROM millrace_store.leases WHERE holder_id = holders.id)`;

/** Those whose asker died. */
export const PRUNE_CALLS = `DELETE FROM millrace_store.connector_calls WHERE asked_at < now() - interval '2 minutes'`;

export const PRUNE_CHANGES = `DELETE FROM millrace_store.changes WHERE made_at < now() - interval '400 days'`;

/** An ended job is kept for 30 days, while it is among its listener's latest 100. */
export const PRUNE_JOBS = `
  DELETE FROM millrace_store.jobs WHERE id IN (
    SELECT id FROM (
      SELECT id, ended_at, row_number() OVER (PARTITION BY listener_id ORDER BY ended_at DESC) AS place
      FROM millrace_store.jobs WHERE ended_at IS NOT NULL
    ) ended WHERE place > 100 OR ended_at < now() - interval '30 days')`;
