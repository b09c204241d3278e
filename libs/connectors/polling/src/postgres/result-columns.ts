import { quoteName, quoteText, type Session } from '@millrace/postgres-client';
import type { ResultColumn } from '../dialect';

type Fields = Awaited<ReturnType<Session['statement']>>;

interface Facts {
  readonly type: string;
  readonly sorts: boolean;
  readonly table: string | null;
  readonly column: string | null;
  readonly notNull: boolean | null;
  readonly cachingSequence: string | null;
}

const ONE_SPELLING = /^(smallint|integer|bigint|uuid|date|timestamp.*)$/;

// A type that is not built in travels as text, which any destination can hold.
const FACTS = `
  select case when t.typnamespace = 'pg_catalog'::regnamespace then format_type(t.oid, f.modifier)
              when t.typcategory = 'A' then 'text[]' else 'text' end as type,
    t.typcategory <> 'G' and t.typname not in ('json', 'xml') as sorts,
    c.relname as table, a.attname as column, a.attnotnull as "notNull",
    (select seqrelid::regclass::text from pg_depend join pg_sequence on seqrelid = objid
      where classid = 'pg_class'::regclass and refobjid = c.oid and refobjsubid = a.attnum and seqcache > 1
      limit 1) as "cachingSequence"
  from unnest($1::oid[], $2::int[], $3::oid[], $4::int[]) with ordinality as f(type, modifier, relation, number, place)
  join pg_type t on t.oid = f.type
  left join pg_attribute a on a.attrelid = f.relation and a.attnum = f.number
  left join pg_class c on c.oid = a.attrelid
  order by place`;

export async function resultColumnsOf(session: Session, fields: Fields): Promise<ResultColumn[]> {
  const lists = (['dataTypeID', 'dataTypeModifier', 'tableID', 'columnID'] as const).map((fact) =>
    fields.map((field) => field[fact]),
  );
  const facts = await session.query<Facts>(FACTS, lists);
  return facts.map(({ type, sorts, table, column, notNull, cachingSequence }, at) => {
    const { name, tableID } = fields[at];
    return {
      name,
      type,
      ...(table && column && { origin: { tableId: String(tableID), table, column }, nullable: !notNull }),
      ...(cachingSequence && {
        disorder: `Each session draws its own stock of values from ${cachingSequence}. Run ALTER SEQUENCE ${cachingSequence} CACHE 1;`,
      }),
      selected: quoteName(name),
      sorted: sorts ? quoteName(name) : undefined,
      spelt: ONE_SPELLING.test(type) ? undefined : `concat(${quoteName(name)}) collate "C"`,
      // No value has a NUL, and one would end the statement.
      literal: (text) => (text.includes('\0') ? 'null' : quoteText(text)),
    };
  });
}
