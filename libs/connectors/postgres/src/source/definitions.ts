import type { ColumnDefinition, ConnectionAttributes, IndexDefinition, SourceDefinitions } from '@millrace/contracts';
import { describeTypes } from '../user-types';
import { atSource } from './source-session';

const PLAIN_INDEXES = `
  select indrelid::text as "tableId", c.relname as name, amname as method,
    (select json_agg(json_build_object(
        'id', a.attnum::text, 'name', attname, 'included', place > indnkeyatts,
        'options', concat_ws(' ',
          case when not opcdefault then format('%s.%I', opcnamespace::regnamespace, opcname) end,
          case flags when 1 then 'desc nulls last' when 2 then 'nulls first' when 3 then 'desc' end)
      ) order by place)
      from unnest(indkey::int2[], indclass::oid[], indoption::int2[]) with ordinality as part(attnum, opclass, flags, place)
      join pg_attribute a on a.attrelid = indrelid and a.attnum = part.attnum
      left join pg_opclass o on o.oid = part.opclass) as columns
  from pg_index join pg_class c on c.oid = indexrelid join pg_am m on m.oid = c.relam
  where indrelid = any($1::oid[]) and indisvalid and indpred is null and indexprs is null
  order by indexrelid`;

const COLUMNS = `
  select current_database() as database, coalesce(json_agg(json_build_object(
      'tableId', attrelid::text, 'id', attnum::text, 'type', format_type(atttypid, atttypmod), 'notNull', attnotnull,
      'default', pg_get_expr(adbin, adrelid))), '[]') as columns
  from pg_attribute left join pg_attrdef on adrelid = attrelid and adnum = attnum
  where attrelid = any($1::oid[]) and attnum > 0 and not attisdropped`;

export function definitionsAt(connection: ConnectionAttributes): SourceDefinitions {
  return {
    types: (columnTypes) => atSource({ connection }, (session) => describeTypes(session, columnTypes)),
    indexes: (tableIds) =>
      atSource({ connection }, (session) => session.query<IndexDefinition>(PLAIN_INDEXES, [tableIds])),
    columns: (tableIds) =>
      atSource({ connection }, (session) =>
        session.queryOne<{ database: string; columns: ColumnDefinition[] }>(COLUMNS, [tableIds]),
      ),
  };
}
