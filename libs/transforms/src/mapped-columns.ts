import { MillraceError, refuseRepeats, type SyncRules, type TableShape } from '@millrace/contracts';
import { compileValue, parseExpression } from '@millrace/filter-language';
import { sourceNameOf, type Carried } from './carried-columns';
import type { Mappable } from './lookups/mappable';
import { findByName } from './names';

/** The columns that find a row to enrich, under the source's own names, unless mappings bring them. */
function addedKey({ table, carried }: Mappable, mapped: readonly Carried[], { key }: SyncRules): Carried[] {
  const named = carried.flatMap(({ column, from }) =>
    from === undefined ? [] : { column: { ...column, name: sourceNameOf(table.columns[from]) }, from },
  );
  const candidates = key
    ? key.flatMap((name) => [...named, ...carried].find(({ column }) => column.name === name) ?? [])
    : table.key.flatMap((index) => named.find(({ from }) => from === index) ?? []);
  return candidates.filter(({ column, from }) =>
    mapped.every((other) => other.column.name !== column.name && (key || other.from !== from)),
  );
}

/** The destination's columns. A constant that no mapping names keeps its own name, since it says whose a row is. */
export function mappedColumns(mappable: Mappable, rules: SyncRules): readonly Carried[] {
  const { table, carried, scope, isLookedUp } = mappable;
  const { mappings, onDropped, mode } = rules;
  const onlyAnswers = mode === 'enrich' && carried.some(isLookedUp);
  const unmapped = new Set(
    carried.filter((each) => each.column.constant !== undefined || (!mappings && (!onlyAnswers || isLookedUp(each)))),
  );
  const mapped = (mappings ?? []).map((mapping, at): Carried => {
    if ('expression' in mapping) {
      const calculation = compileValue(parseExpression(mapping.expression, `mappings.${at}.expression`), scope);
      return { column: { name: mapping.target, type: calculation.type, calculated: true }, calculation };
    }
    const namesOf = ({ column, from }: Carried): string[] =>
      from === undefined ? [column.name] : [column.name, sourceNameOf(table.columns[from])];
    const source = findByName(carried, namesOf, mapping.source, `mappings.${at}.source`);
    unmapped.delete(source);
    return { ...source, column: { ...source.column, name: mapping.target } };
  });
  const written = [...mapped, ...unmapped];
  const columns = mode === 'enrich' ? [...addedKey(mappable, written, rules), ...written] : written;
  const names = columns.map(({ column }) => column.name);
  refuseRepeats(names, 'mappings');
  if (typeof onDropped === 'object') refuseRepeats([...names, onDropped.expire], 'onDropped.expire');
  return columns;
}

/** Indexes into `columns`. An appended table needs no key, but its audit trail shows one where there is. */
export function keyOfMapped(
  table: TableShape,
  columns: readonly Carried[],
  { key }: SyncRules,
  isOptional: boolean,
): number[] {
  if (table.key.length === 0) return [];
  if (key) {
    const chosen = key.map((name, at) => findByName(columns, ({ column }) => [column.name], name, `key.${at}`));
    const fickle = chosen.find(({ calculation }) => calculation?.selectsEvents || calculation?.isVolatile);
    if (!fickle) return [...new Set(chosen.map((column) => columns.indexOf(column)))];
    throw new MillraceError(
      'INVALID_CONFIG',
      `The key column ${fickle.column.name} depends on the event or the clock, so it cannot find its row again.`,
      {
        path: 'key',
        fix: "Calculate it from the row's columns alone.",
      },
    );
  }

  const own = table.key.map((from) => columns.findIndex((column) => column.from === from));
  const constants = columns.flatMap(({ column }, index) => (column.constant === undefined ? [] : [index]));
  if (!own.includes(-1)) return [...own, ...constants];
  if (isOptional) return [];
  throw new MillraceError(
    'INVALID_CONFIG',
    `The source's key column ${table.columns[table.key[own.indexOf(-1)]].name} does not reach the destination.`,
    {
      path: 'key',
      fix: "Keep it among the listener's columns and the sync's mappings, or name other columns as the sync's key.",
    },
  );
}
