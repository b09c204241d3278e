import { MillraceError, type Transaction } from '@millrace/contracts';
import { firstColumns, quoteName, quoteText, showTable, type ChunkSize, type Session } from '@millrace/postgres-client';
import { readValues } from '@millrace/values';
import { scopeOf } from '../catalog';
import type { Chunk } from './keyed-chunks';
import type { Boundary, TaskProgress } from './ledger';
import { isAtOrAfter, shortId } from './visibility';
import { selectRows } from './row-reader';
import type { SourceTable } from './source-table';
import { filesOf, leavesOf } from './table-stamp';

const ROWS_PER_PAGE = 32;

/**
 * Rows without a key cannot be matched, so each transaction's must come from the copy or from the stream alone. A row
 * names its subtransaction, which a snapshot leaves out, so the open ones are found by their status. That finding holds
 * if no transaction of the snapshot ended meanwhile; otherwise it is tried again, on the few ids that are still in doubt.
 */
export async function findBoundary(session: Session, table: SourceTable): Promise<Boundary> {
  let found: { next: string | null; open: string[] } = { next: null, open: [] };
  for (let holds = false; !holds;) {
    ({ holds, ...found } = await session.queryOne<typeof found & { holds: boolean }>(
      `with seen as materialized (
         select now, array(
           select id::text from (
             select unnest($2::bigint[]) union all
             select generate_series(coalesce($1::bigint, pg_snapshot_xmin(now)::text::bigint), pg_snapshot_xmax(now)::text::bigint - 1)
           ) doubtful (id) where pg_xact_status(id::text::xid8) = 'in progress') as open
         from pg_current_snapshot() now)
       select pg_snapshot_xmax(now)::text as next, open,
         not exists (select from pg_snapshot_xip(now) id where pg_xact_status(id) <> 'in progress') as holds
       from seen`,
      [found.next, found.open],
    ));
  }
  const { pages } = await session.queryOne<{ pages: number }>(
    `select coalesce(max(pg_relation_size(id)) / current_setting('block_size')::int, 0)::float8 as pages from unnest($1::oid[]) id`,
    [leavesOf(table).map(({ id }) => id)],
  );
  return { next: shortId(found.next as string), open: found.open.map(shortId), pages, files: filesOf(table) };
}

export function isForStream({ next, open }: Boundary, { id }: Transaction): boolean {
  return isAtOrAfter(Number(id), next) || open.includes(Number(id));
}

/** The next of the rows from before the boundary, in the order in which they are stored. */
export async function readPages(
  session: Session,
  table: SourceTable,
  progress: TaskProgress,
  size: ChunkSize,
): Promise<Chunk> {
  const { next, open, pages, files } = progress.boundary as Boundary;
  const present = filesOf(table);
  if (Object.entries(files).some(([id, file]) => id in present && present[id] !== file)) {
    throw new MillraceError(
      'TABLE_UNPUBLISHED',
      `${showTable(table)} has no key, and was rewritten or truncated during its copy.`,
    );
  }
  const [place, partition] = progress.stored ?? ['(0,0)', '0'];
  const end = Math.min(
    parseInt(place.slice(1)) + Math.ceil(size.maxRows / ROWS_PER_PAGE / leavesOf(table).length),
    pages,
  );
  const names = table.shape.columns.map(({ name }) => quoteName(name));
  const from = `from ${scopeOf(table)}
    where ctid >= ${quoteText(place)} and ctid < '(${end},0)' and (ctid, tableoid) > (${quoteText(place)}, ${quoteText(partition)})
      and age(xmin) not between 0 and age('${next}'::xid) and not xmin = any('{${open.join()}}'::xid[])
    order by ctid, tableoid`;
  const read = await selectRows(session, table, [...names, 'ctid', 'tableoid'], from, size);
  size.adaptTo(read);
  const last = read.isAll ? undefined : read.rows.at(-1);
  const values = last ? (readValues(last).slice(names.length) as string[]) : [`(${end},0)`, '0'];
  return {
    rows: read.rows.map((row) => firstColumns(row, names.length)),
    bytes: read.bytes,
    progress: { ...progress, stored: values },
    isLast: read.isAll && end >= pages,
  };
}
