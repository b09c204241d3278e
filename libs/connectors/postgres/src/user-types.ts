import type { TypeDefinition } from '@millrace/contracts';
import type { Session } from '@millrace/postgres-client';

/** Without `[]`, or a modifier at the end. */
const bareType = (type: string): string => type.replace(/(\([^()"]*\))?(\[\])?$/, '');

/** Only a type that is not built in is spelled with its schema. */
export const isUserType = (type: string): boolean => type.includes('.');

// By spelling, since to_regtype fails on a schema that the user may not use.
const DESCRIBE = `
  with recursive wanted(oid) as (
    select oid from pg_type where typnamespace <> 'pg_catalog'::regnamespace and format_type(oid, null) = any($1)
    union
    select case when b.typcategory = 'A' and b.typtype = 'b' then b.typelem else b.oid end
    from wanted join pg_type d using (oid) join pg_type b on b.oid = d.typbasetype)
  select format_type(t.oid, null) as type, nspname as schema,
    case typtype when 'e' then array(select enumlabel::text from pg_enum where enumtypid = t.oid order by enumsortorder) end as labels,
    case typtype when 'd' then format_type(typbasetype, typtypmod) end as base,
    (select extname from pg_depend join pg_extension e on e.oid = refobjid
      where classid = 'pg_type'::regclass and objid = t.oid and deptype = 'e') as extension
  from wanted join pg_type t using (oid) join pg_namespace n on n.oid = typnamespace
  where nspname <> 'pg_catalog'`;

/** The session's search path must be `pg_catalog`, so that types are spelled with their schemas. */
export function describeTypes(session: Session, columnTypes: readonly string[]): Promise<TypeDefinition[]> {
  return session.query<TypeDefinition>(DESCRIBE, [[...new Set(columnTypes.map(bareType))]]);
}

/** A column's type and those that it is made of, outermost first, as far as they are among the definitions. */
export function layersOf(columnType: string, definitions: readonly TypeDefinition[]): TypeDefinition[] {
  const bare = bareType(columnType);
  const definition = definitions.find(({ type }) => type === bare);
  if (!definition) return [];
  return [definition, ...(definition.base ? layersOf(definition.base, definitions) : [])];
}
