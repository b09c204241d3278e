import { hasDefaultRules } from '@millrace/conflation';
import { keyNamesOf, type ApplyStrategy, type SyncRules, type TableShape } from '@millrace/contracts';
import type { CatalogTable } from '../catalog';
import type { Surroundings } from './surroundings';

/** Two values of these types are equal only if their text is, so equal keys take the same lane. */
const ONE_SPELLING = /^(smallint|integer|bigint|text|character|uuid|date|time|boolean|bytea|numeric\()/;

/** What ties a table's rows to each other, so that lanes which run apart could break it. */
export function acrossRows(
  target: CatalogTable | undefined,
  found: Surroundings | undefined,
  shape: TableShape,
  rules: SyncRules,
): ApplyStrategy['acrossRows'] {
  const hasTriggers = found?.hasTriggers || found?.hasAlwaysTriggers;
  const binding = (why: string): ApplyStrategy['acrossRows'] => ({ why, binding: true });
  const better = (why: string): ApplyStrategy['acrossRows'] => ({ why, binding: false });
  if (found?.isReferenced || found?.parents.length) return binding('the destination has a foreign key');
  if (rules.mode === 'append') return hasTriggers ? better('the destination has triggers') : null;

  if (found && found.uniques > 1) return binding('the destination has a second unique or exclusion constraint');
  const key = keyNamesOf(shape);
  const loose = [...shape.columns, ...(target?.columns ?? [])].find(
    ({ name, type }) => key.includes(name) && !ONE_SPELLING.test(type),
  );
  if (loose) return binding(`two keys of the type ${loose.type} may be equal and spelled differently`);
  if (found?.looselyCollated.some((name) => key.includes(name)))
    return binding("two keys may be equal under the destination's collation and spelled differently");
  if (hasTriggers) return better('the destination has triggers');
  if (rules.mode === 'enrich') return better("its lanes would wait for each other's locks");
  if (!hasDefaultRules(rules)) return better("the sync's rules would take a change of key for a delete and an insert");
  const hasOwnColumns = target?.columns.some(
    ({ name, generated }) => !generated && !shape.columns.some((column) => column.name === name),
  );
  return hasOwnColumns ? better("a change of key would clear the destination's own columns") : null;
}
