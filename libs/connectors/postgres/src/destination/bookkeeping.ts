import { createHash } from 'node:crypto';
import {
  FORMAT_VERSIONS,
  requireKnownFormat,
  LaterGeneration,
  type Cursor,
  type Delivery,
  type Mark,
  type TableShape,
  type Writer,
} from '@millrace/contracts';
import { quoteText, type Session } from '@millrace/postgres-client';
import type { CatalogTable } from '../catalog';
import { replaced, underBookkeepingLock } from './transactions';

export const FENCED = 'MR001';
/** A table is no longer as it was when it was opened. */
export const OUTDATED = 'MR002';
export const ROW_MISSING = 'MR003';

/** Begins the comment on `millrace.marks`. Without one the format is 1. */
const FORMAT = 'Millrace format ';

const CREATE = `
  create schema if not exists millrace;
  create table millrace.marks (
    writer text, pump text, generation int not null, token bigint not null, position text, cursor text,
    primary key (writer, pump));
  comment on table millrace.marks is '${FORMAT}${FORMAT_VERSIONS.destination}';
  create table millrace.claims (
    writer text, schema text, name text, generation int not null, relation regclass not null,
    constants json not null, exclusive boolean not null, memory json not null,
    indexes text check (indexes in ('after copy', 'due')), spared boolean not null default false,
    primary key (writer, schema, name));
  create function millrace.advance(text, text, bigint, text, text, text, boolean) returns void language plpgsql as $$
  begin
    if not $7 then raise sqlstate '${OUTDATED}' using message = 'the table was replaced, or another listener has begun to fill it'; end if;
    update millrace.marks m set position = $5, cursor = $6
      where m.writer = $1 and m.pump = $2 and m.token = $3 and coalesce(m.position, '') = $4;
    if not found then raise sqlstate '${FENCED}' using message = 'the mark has moved'; end if;
  end $$;
  create function millrace.require_rows(boolean) returns void language plpgsql as $$
  begin
    if not $1 then raise sqlstate '${ROW_MISSING}' using message = 'a row to be updated is missing'; end if;
  end $$;
  create function millrace.require_no_triggers(plain oid[], partitioned oid[]) returns void language plpgsql
  set plan_cache_mode = force_generic_plan set jit = off as $$
  begin
    if exists (select from pg_catalog.pg_trigger where tgrelid = any(plain) and not tgisinternal and tgenabled = 'O')
      or (partitioned <> '{}' and exists (select from pg_catalog.pg_trigger, pg_catalog.pg_partition_ancestors(tgrelid) up
        where not tgisinternal and tgenabled = 'O' and up.relid::oid = any(partitioned)))
    then raise sqlstate '${OUTDATED}' using message = 'a table has got a trigger, and is opened anew'; end if;
  end $$;`;

const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

const prefixOf = (kind: string, writerId: string, generation?: number): string =>
  `${kind}_${shortHash(writerId)}_${generation === undefined ? '' : `${generation}_`}`;

export const sessionNameOf = ({ id, generation, pumpId }: Writer): string =>
  prefixOf('millrace', id, generation) + shortHash(pumpId);

/** The keys that a copy has seen, for the sweep at its end. */
export function seenTableOf({ id, generation }: Writer, table: CatalogTable, { columns, key }: TableShape): string {
  const numberOf = (name: string): unknown => table.columns.find((column) => column.name === name)?.number;
  const parts = key.map((column) => [numberOf(columns[column].name), columns[column].constant]);
  return `millrace.${prefixOf('seen', id, generation)}${shortHash(JSON.stringify([table.id, parts]))}`;
}

/** What a sync that enriches its own source has lately written. */
export const answersTableOf = ({ id, generation, pumpId }: Writer): string =>
  `millrace.${prefixOf('answers', id, generation)}${shortHash(pumpId)}`;

/** Throws if a newer release made it. */
export async function hasBookkeeping(session: Session): Promise<boolean> {
  const [found] = await session.query<{ version: number | null }>(
    `select substring(obj_description(c.oid, 'pg_class') from '^${FORMAT}([0-9]{1,9})')::int as version
     from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = 'millrace' and relname = 'marks'`,
  );
  if (found) requireKnownFormat('destination', found.version ?? 1, "The destination's schema millrace");
  return found !== undefined;
}

async function dropOwnTables(session: Session, writerId: string, keptGeneration = 0): Promise<void> {
  for (const kind of ['seen', 'answers']) {
    const tables = await session.query<{ name: string }>(
      `select format('millrace.%I', tablename) as name from pg_tables
       where schemaname = 'millrace' and starts_with(tablename, $1) and not starts_with(tablename, $2)`,
      [prefixOf(kind, writerId), prefixOf(kind, writerId, keptGeneration)],
    );
    for (const { name } of tables) await session.query(`drop table ${name}`);
  }
}

/** Fences every earlier writer, and gives the mark that this pump left. */
export async function takeMark(session: Session, writer: Writer): Promise<Mark | null> {
  const { id, pumpId, generation, token } = writer;
  // Bookkeeping of a newer format is refused before its writer's session is ended.
  await hasBookkeeping(session);
  // A predecessor that froze in mid-write would hold its mark's row for ever.
  await session.query(
    `select pg_terminate_backend(pid) from pg_stat_activity
     where (application_name = $1 or (starts_with(application_name, $2) and not starts_with(application_name, $3)))
       and pid <> pg_backend_pid() and usename = session_user and datname = current_database() and state <> 'idle'`,
    [sessionNameOf(writer), prefixOf('millrace', id), prefixOf('millrace', id, generation)],
  );
  return underBookkeepingLock(session, async () => {
    if (!(await hasBookkeeping(session))) await session.query(CREATE);
    const { latest } = await session.queryOne<{ latest: number }>(
      'select coalesce(max(generation), 0) as latest from millrace.marks where writer = $1',
      [id],
    );
    if (latest > generation) throw new LaterGeneration(latest);
    const [taken] = await session.query<{ position: string | null; cursor: string }>(
      `insert into millrace.marks as m values ($1, $2, $3, $4)
       on conflict (writer, pump) do update set token = $4 where m.token <= $4
       returning position, cursor`,
      [id, pumpId, generation, token],
    );
    if (!taken) throw replaced();
    await session.query('delete from millrace.marks where writer = $1 and generation < $2', [id, generation]);
    await dropOwnTables(session, id, generation);
    return taken.position === null ? null : { position: taken.position, cursor: JSON.parse(taken.cursor) as Cursor };
  });
}

/** The statement that moves the mark, and fails the transaction unless this writer left it at `after`. */
export function advanceMark(writer: Writer, { after, through, cursor }: Delivery, tablesAreAsOpened: string): string {
  const [id, pump, ...rest] = [writer.id, writer.pumpId, after, through, JSON.stringify(cursor)].map(quoteText);
  return `select millrace.advance(${id}, ${pump}, ${writer.token}, ${rest.join(', ')}, ${tablesAreAsOpened});`;
}

/** The statement that fails the transaction if an ordinary trigger is enabled on any of the tables or their partitions. */
export function requireNoTriggers(tables: readonly CatalogTable[]): string {
  const idsOf = (wanted: CatalogTable['kind']): string =>
    `'{${tables.flatMap(({ kind, id }) => (kind === wanted ? id : [])).join()}}'`;
  return `select millrace.require_no_triggers(${idsOf('table')}, ${idsOf('partitioned')});`;
}

export async function removeBookkeeping(session: Session, writerId: string, pumpId?: string): Promise<void> {
  await underBookkeepingLock(session, async () => {
    if (!(await hasBookkeeping(session))) return;
    await session.query('delete from millrace.marks where writer = $1 and pump = coalesce($2, pump)', [
      writerId,
      pumpId,
    ]);
    if (pumpId) return;
    await dropOwnTables(session, writerId);
    await session.query('delete from millrace.claims where writer = $1', [writerId]);
    if ((await session.query('select from millrace.marks union all select from millrace.claims limit 1')).length > 0)
      return;
    await session.query(`
      do $$ begin
        drop table millrace.marks, millrace.claims;
        drop function millrace.advance, millrace.require_rows, millrace.require_no_triggers;
        begin drop schema millrace; exception when dependent_objects_still_exist or insufficient_privilege then null; end;
      exception when insufficient_privilege then null;
      end $$`);
  });
}
