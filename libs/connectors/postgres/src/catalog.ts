import type { Column, TableName } from '@millrace/contracts';
import { quoteTable, type Session } from '@millrace/postgres-client';

export interface CatalogColumn extends Column {
  /** Its `attnum`, which outlives a rename. */
  readonly number: number;
  /** Changes whenever it is altered. */
  readonly version: string;
  /** Whether rows that were there before it took its default, without being written. */
  readonly fillsOldRows: boolean;
  readonly generated: boolean;
  readonly alwaysIdentity: boolean;
  /** NOT NULL, with nothing to fill it by default. */
  readonly required: boolean;
}

export interface UniqueKey {
  readonly columns: string[];
  readonly primary: boolean;
  readonly replicaIdentity: boolean;
  readonly deferrable: boolean;
  readonly notNull: boolean;
  /** Where the operators that order it live. */
  readonly operatorSchemas: string[];
}

export interface CatalogTable extends TableName {
  readonly id: string;
  readonly kind: 'table' | 'partitioned' | 'other';
  readonly isPartition: boolean;
  readonly logged: boolean;
  readonly identity: 'default' | 'index' | 'full' | 'nothing';
  readonly estimatedRows: number | null;
  /** Changes when its rows are rewritten or truncated, or it is attached anew. */
  readonly file: string;
  /** The ids of the other tables that its foreign keys refer to. */
  readonly parents: string[];
  readonly columns: CatalogColumn[];
  readonly droppedColumns: number[];
  /** The primary key first. */
  readonly uniqueKeys: UniqueKey[];
}

const DESCRIBE = `
  select c.oid::text as id, n.nspname as schema, c.relname as name,
    case c.relkind when 'r' then 'table' when 'p' then 'partitioned' else 'other' end as kind,
    c.relispartition as "isPartition", c.relpersistence = 'p' as logged,
    case c.relreplident when 'd' then 'default' when 'i' then 'index' when 'f' then 'full' else 'nothing' end as identity,
    case when c.reltuples >= 0 then c.reltuples::float8 end as "estimatedRows",
    concat_ws('/', pg_relation_filenode(c.oid), (select xmin from pg_inherits where inhrelid = c.oid and c.relispartition)) as file,
    array(select distinct confrelid::text from pg_constraint where conrelid = c.oid and contype = 'f' and confrelid <> c.oid) as parents,
    array(select attnum::int from pg_attribute where attrelid = c.oid and attisdropped) as "droppedColumns",
    (select coalesce(json_agg(json_build_object(
        'name', attname, 'type', format_type(atttypid, atttypmod), 'generated', attgenerated <> '',
        'number', attnum, 'version', xmin::text, 'fillsOldRows', atthasmissing,
        'alwaysIdentity', attidentity = 'a', 'required', attnotnull and not atthasdef and attidentity = ''
      ) order by attnum), '[]')
      from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) as columns,
    (select coalesce(json_agg(json_build_object(
        'columns', k.columns, 'primary', indisprimary, 'replicaIdentity', indisreplident,
        'deferrable', not indimmediate, 'notNull', k.not_null, 'operatorSchemas', k.schemas
      ) order by indisprimary desc, indexrelid), '[]')
      from pg_index, lateral (
        select array_agg(attname order by place) as columns, bool_and(attnotnull) as not_null,
          array_agg(distinct s.nspname) as schemas
        from unnest(indkey::int2[], indclass::oid[]) with ordinality as part(attnum, opclass, place)
        join pg_attribute a on a.attrelid = c.oid and a.attnum = part.attnum
        join pg_opclass o on o.oid = part.opclass
        join pg_namespace s on s.oid = o.opcnamespace
      ) k
      where indrelid = c.oid and indisunique and indisvalid and indpred is null and indexprs is null) as "uniqueKeys"
  from pg_class c join pg_namespace n on n.oid = c.relnamespace`;

export async function findTable(session: Session, name: TableName): Promise<CatalogTable | undefined> {
  return (await findTables(session, [name]))[0];
}

/** Those that exist, in any order. */
export function findTables(session: Session, names: readonly TableName[]): Promise<CatalogTable[]> {
  return session.query<CatalogTable>(
    `${DESCRIBE} where (n.nspname, c.relname) in (select * from unnest($1::name[], $2::name[]))`,
    [names.map(({ schema }) => schema), names.map(({ name }) => name)],
  );
}

/** Of `pg_class c`: no partitions, which go with their parents, nor the tables that belong to an extension. */
export const OWN_TABLES = `c.relkind in ('r', 'p') and not c.relispartition
  and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')`;

export function findTablesIn(session: Session, schemas: readonly string[]): Promise<CatalogTable[]> {
  return session.query<CatalogTable>(
    `${DESCRIBE} where n.nspname = any($1::name[]) and ${OWN_TABLES} order by n.nspname, c.relname`,
    [schemas],
  );
}

export function findTablesById(session: Session, ids: readonly string[]): Promise<CatalogTable[]> {
  return session.query<CatalogTable>(`${DESCRIBE} where c.oid = any($1::oid[])`, [ids]);
}

export function findPartitions(session: Session, table: CatalogTable): Promise<CatalogTable[]> {
  return session.query<CatalogTable>(
    `${DESCRIBE} where c.oid in (select relid from pg_partition_tree($1::oid) where isleaf)`,
    [table.id],
  );
}

export function isSameSet<T>(first: readonly T[], second: readonly T[]): boolean {
  return first.length === second.length && first.every((item) => second.includes(item));
}

/** For `SELECT`, `UPDATE` and `DELETE`: this table and its partitions, but none that inherit from it. */
export function scopeOf(table: CatalogTable): string {
  return `${table.kind === 'partitioned' ? '' : 'only '}${quoteTable(table)}`;
}
