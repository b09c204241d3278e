import { dottedName, MillraceError, type SourceConnector, type TableShape } from '@millrace/contracts';
import type { ListenerTables } from '@millrace/runtime';
import { Faults, quotable, suggest } from './faults';

/** Why a copy could not stand in for its changes. */
export function whyNotCopied(table: TableShape, { shaper, listsRows }: ListenerTables): string | undefined {
  if (!listsRows) return `the source of ${dottedName(table)} cannot list its rows`;
  if (shaper.takesBackfill(table)) return undefined;
  if (table.key.length === 0) return `${dottedName(table)} has no key, so a copy would add its rows a second time`;
  return shaper.of(table).output.events
    ? `${dottedName(table)} is under an event filter, and a copy holds no events`
    : `${dottedName(table)} is appended to, so a copy would add its rows a second time`;
}

/** The listener's tables that the texts name. A pattern passes over those that have an `obstacle`, and a name does not. */
export function chooseTables(
  texts: readonly string[],
  source: SourceConnector,
  tables: readonly TableShape[],
  obstacle: (table: TableShape) => string | undefined = () => undefined,
): TableShape[] {
  const faults = new Faults();
  const chosen = texts.flatMap((text, at) => {
    const refuse = (complaint: string, fix: string, code?: 'TABLE_MISSING'): [] => {
      faults.add(`tables.${at}`, complaint, fix, code);
      return [];
    };
    // Only PostgreSQL's tables have names that are written as in SQL.
    const fed = tables.find(({ fromFeed }) => fromFeed);
    if (fed && text !== dottedName(fed))
      return refuse('names no table of the listener', `Leave out tables, or give ${dottedName(fed)}.`, 'TABLE_MISSING');
    const place = fed ?? placeOf(text, source);
    if (!place) return refuse("is not a table's name", 'Write it as in SQL, such as public.orders, or as schema.*.');

    const named = tables.filter(({ schema, name }) => schema === place.schema && name === (place.name ?? name));
    const fit = named.filter((table) => !obstacle(table));
    if (fit.length > 0) return fit;
    if (named.length > 0) return refuse(`cannot be copied again: ${obstacle(named[0])}`, 'Leave it out.');
    const wanted = dottedName({ schema: place.schema, name: place.name ?? '*' });
    const fix =
      suggest(wanted, tables.map(dottedName)) ?? "Name a table of the listener's topic, as the source calls it.";
    const quoting = tables.some((table) => dottedName(table).toLowerCase() === wanted)
      ? ' Capitals need double quotes.'
      : '';
    return refuse(`names ${quotable(wanted)}, which the listener does not have`, fix + quoting, 'TABLE_MISSING');
  });
  faults.throwIfAny();
  return [...new Set(chosen)];
}

function placeOf(text: string, source: SourceConnector): { schema: string; name: string | null } | undefined {
  try {
    return source.identify({ tables: [text] }).named[0];
  } catch (error) {
    if (error instanceof MillraceError) return undefined;
    throw error;
  }
}
