import type { TableName } from '@millrace/contracts';
import type { Session } from '@millrace/postgres-client';

/** A foreign key of another table that forbids deleting the rows that it refers to. */
export interface Child extends TableName {
  readonly columns: readonly string[];
  readonly parentColumns: readonly string[];
}

/** What bears on writing to a table, its partitions included, beyond its columns. */
export interface Surroundings {
  readonly id: string;
  readonly role: string;
  readonly lacking: readonly string[];
  readonly usesSchema: boolean;
  readonly mayTruncate: boolean;
  readonly mayAlter: boolean;
  readonly maySkip: boolean;
  readonly hasTriggers: boolean;
  readonly hasAlwaysTriggers: boolean;
  /** The tables that its foreign keys refer to, itself too. */
  readonly parents: readonly (TableName & { readonly id: string })[];
  readonly isReferenced: boolean;
  /** Whether it refers to itself, or a foreign key carries its deletes over to other rows. */
  readonly hasEntangledRows: boolean;
  readonly children: readonly Child[];
  readonly hasDeferrable: boolean;
  /** Unique and exclusion indexes. */
  readonly uniques: number;
  readonly primaryKey: string | null;
  /** The numbers of the columns that are NOT NULL and need not be. */
  readonly notNull: readonly number[];
  /** The columns whose collation takes different texts for equal. */
  readonly looselyCollated: readonly string[];
  /** By `columnTypesOf`. */
  readonly columnTypes: readonly string[];
}

/** SQL for a text for each column of a table: its type, modifier, collation and name. */
export const columnTypesOf = (table: string): string =>
  `array(select concat_ws(' ', atttypid, atttypmod, attcollation, attname) from pg_catalog.pg_attribute
     where attrelid = ${table} and attnum > 0 and not attisdropped order by attnum)`;

const namesOf = (table: string, numbers: string): string =>
  `array(select attname from unnest(${numbers}) with ordinality as part(attnum, place)
     join pg_attribute a on a.attrelid = ${table} and a.attnum = part.attnum order by place)`;

// pg_constraint has no index on confrelid, so it is read once for all the tables.
const DESCRIBE = `
  with tree as (
    select root, relid from unnest($1::oid[]) root, lateral (select root union select relid::oid from pg_partition_tree(root)) t(relid)),
  triggers as (
    select root, bool_or(tgenabled = 'O') as ordinary, bool_or(tgenabled in ('A', 'R')) as always
    from tree join pg_trigger on tgrelid = relid and not tgisinternal group by root),
  uniques as (
    select root, max(count) as count from (
      select root, count(*)::int from tree join pg_index on indrelid = relid and (indisunique or indisexclusion) group by root, relid
    ) leaves group by root),
  own as (
    select root, bool_or(condeferrable) as defers, min(conname::text) filter (where contype = 'p' and relid = root) as primary_key,
      jsonb_agg(distinct jsonb_build_object('id', p.oid::text, 'schema', nspname, 'name', p.relname)) filter (where contype = 'f') as parents
    from tree join pg_constraint on conrelid = relid
    left join pg_class p on contype = 'f' and p.oid = coalesce(pg_partition_root(confrelid), confrelid)
    left join pg_namespace n on n.oid = p.relnamespace group by root),
  incoming as (
    select root, bool_or(condeferrable) as defers,
      bool_or(confdeltype not in ('a', 'r')
        or coalesce(pg_partition_root(conrelid), conrelid) = coalesce(pg_partition_root(confrelid), confrelid)) as entangles,
      json_agg(json_build_object('schema', nspname, 'name', relname,
        'columns', ${namesOf('conrelid', 'conkey')}, 'parentColumns', ${namesOf('confrelid', 'confkey')}))
        filter (where confdeltype in ('a', 'r') and conrelid <> root and conparentid = 0) as children
    from tree join pg_constraint on confrelid = relid and contype = 'f'
    join pg_class child on child.oid = conrelid join pg_namespace n on n.oid = relnamespace group by root)
  select c.oid::text as id, current_user as role,
    array(select p from unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) p where not has_table_privilege(c.oid, p)) as lacking,
    has_schema_privilege(relnamespace, 'usage') as "usesSchema", has_table_privilege(c.oid, 'truncate') as "mayTruncate",
    pg_has_role(relowner, 'usage') as "mayAlter",
    coalesce(ordinary, false) as "hasTriggers", coalesce(always, false) as "hasAlwaysTriggers",
    coalesce(parents, '[]') as parents, incoming.root is not null as "isReferenced", coalesce(children, '[]') as children,
    coalesce(entangles, false) as "hasEntangledRows",
    coalesce(own.defers or incoming.defers, false) as "hasDeferrable", coalesce(uniques.count, 0) as uniques, primary_key as "primaryKey",
    array(select attnum::int from pg_attribute where attrelid = c.oid and attnum > 0 and attnotnull and attidentity = '') as "notNull",
    array(select attname::text from pg_attribute join pg_collation l on l.oid = attcollation
      where attrelid = c.oid and not collisdeterministic) as "looselyCollated",
    ${columnTypesOf('c.oid')} as "columnTypes"
  from pg_class c left join triggers on triggers.root = c.oid left join uniques on uniques.root = c.oid
  left join own on own.root = c.oid left join incoming on incoming.root = c.oid
  where c.oid = any($1::oid[])`;

async function maySkipTriggers(session: Session): Promise<boolean> {
  const { isGrantable, isSuperuser } = await session.queryOne<{ isGrantable: boolean; isSuperuser: boolean }>(
    `select current_setting('server_version_num')::int >= 150000 as "isGrantable", current_setting('is_superuser')::bool as "isSuperuser"`,
  );
  if (isSuperuser || !isGrantable) return isSuperuser;
  return (await session.query(`select where has_parameter_privilege('session_replication_role', 'set')`)).length > 0;
}

/** By the table's id. */
export async function surroundingsOf(session: Session, ids: readonly string[]): Promise<Map<string, Surroundings>> {
  if (ids.length === 0) return new Map();
  const maySkip = await maySkipTriggers(session);
  const found = await session.query<Surroundings>(DESCRIBE, [[...new Set(ids)]]);
  return new Map(found.map((table) => [table.id, { ...table, maySkip }]));
}
