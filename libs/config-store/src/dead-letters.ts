import {
  type Copier,
  type DeadLetter,
  type HeldJob,
  type HeldLetter,
  type LetterChoice,
  type LetterPage,
  MillraceError,
  type Position,
  type Settlement,
} from '@millrace/contracts';
import type { EntityManager } from 'typeorm';
import type { Database } from './database';

const ROUND_LETTERS = 5_000;
/** A larger letter has a round to itself. */
const ROUND_BYTES = 8 * 1024 * 1024;

/** With the listener's id as $1, and ids or null as $2. */
export const CHOSEN_LETTERS = 'listener_id = $1 AND ($2::bigint[] IS NULL OR id = ANY ($2))';

export async function saveLetter(
  database: Database,
  { listenerId, generation, position, op, table, problem, change, copiedBy }: DeadLetter,
): Promise<void> {
  const tableName = JSON.stringify({ schema: table.schema, name: table.name });
  await database.query(
    `INSERT INTO millrace_store.dead_letters (listener_id, generation, position, op, source_table, problem, change, copier_id, copier_token)
     SELECT id, $2, $3, $4, $5, $6, $7, $8, $9 FROM millrace_store.listeners WHERE id = $1 FOR KEY SHARE
     ON CONFLICT DO NOTHING`,
    [
      listenerId,
      generation,
      position,
      op,
      tableName,
      JSON.stringify(problem),
      change,
      copiedBy?.pumpId,
      copiedBy?.token,
    ],
  );
}

export async function dropCopiedLetters(
  database: Database,
  listenerId: string,
  { pumpId, token }: Copier,
  after: Position,
): Promise<void> {
  await database.query(
    `DELETE FROM millrace_store.dead_letters
     WHERE listener_id = $1 AND copier_id = $2 AND copier_token < $3 AND position COLLATE "C" > $4`,
    [listenerId, pumpId, token, after],
  );
}

export async function readLetterPage(
  database: Database,
  { listenerId, generation }: HeldJob,
  { ids, upTo }: LetterChoice,
  afterId: string,
): Promise<LetterPage> {
  const letters = await database.query<HeldLetter>(
    `SELECT id, change, problem, CASE WHEN request_generation = $5 THEN request::float8 END AS request FROM (
       SELECT *, sum(octet_length(change)) OVER (ORDER BY id) - octet_length(change) AS bytes_before
       FROM millrace_store.dead_letters WHERE ${CHOSEN_LETTERS} AND id > $3 AND id <= $4 ORDER BY id LIMIT ${ROUND_LETTERS}
     ) oldest WHERE bytes_before < ${ROUND_BYTES} ORDER BY id`,
    [listenerId, ids, afterId, upTo, generation],
  );
  const [{ newest }] = await database.query<{ newest: string }>(
    'SELECT coalesce(max(id), 0) AS newest FROM millrace_store.dead_letters WHERE listener_id = $1',
    [listenerId],
  );
  return { letters, newest };
}

/** A letter is sent again at most once in a generation, whatever becomes of the job that sent it. */
export async function claimLetters(
  manager: EntityManager,
  { listenerId, generation }: HeldJob,
  ids: readonly string[],
  request: number,
): Promise<void> {
  const [, claimed] = await manager.query<[unknown, number]>(
    `UPDATE millrace_store.dead_letters SET request = $3, request_generation = $4
     WHERE ${CHOSEN_LETTERS} AND request_generation IS DISTINCT FROM $4`,
    [listenerId, ids, request, generation],
  );
  if (claimed < ids.length)
    throw new MillraceError('LEASE_LOST', 'Another request replayed or discarded a dead letter.');
}

export async function settleLetters(
  manager: EntityManager,
  { listenerId }: HeldJob,
  { removed, renewed }: Settlement,
): Promise<void> {
  await manager.query(`DELETE FROM millrace_store.dead_letters WHERE ${CHOSEN_LETTERS}`, [listenerId, removed]);
  await manager.query(
    `UPDATE millrace_store.dead_letters
     SET id = DEFAULT, problem = renewed.problem::json, saved_at = now(), request = NULL, request_generation = NULL
     FROM unnest($2::bigint[], $3::text[]) AS renewed (old_id, problem) WHERE listener_id = $1 AND id = old_id`,
    [listenerId, renewed.map(({ id }) => id), renewed.map(({ problem }) => JSON.stringify(problem))],
  );
}
