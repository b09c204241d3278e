import { dottedName, MillraceError, type LookupRules, type SyncRules, type TableShape } from '@millrace/contracts';

interface Config {
  readonly rules: SyncRules;
  readonly lookup?: { readonly rules: LookupRules };
}

function refuse(path: string, message: string, fix: string): never {
  throw new MillraceError('INVALID_CONFIG', message, { path, fix });
}

/** Whether each of a change's records can be a row or an event of its own. */
function keepsRecordsApart({ mode }: SyncRules, { key }: TableShape, lookedUp: readonly number[]): boolean {
  return mode === 'append' || mode === 'events' || key.some((column) => lookedUp.includes(column));
}

export function lookupRulesOf(
  { rules, lookup }: Config,
  output: TableShape,
  lookedUp: readonly number[],
): Required<LookupRules> {
  return {
    onNoRecord: rules.mode === 'enrich' ? 'skip' : 'null',
    onManyRecords: keepsRecordsApart(rules, output, lookedUp) ? 'all' : 'fail',
    onDelete: 'skip',
    ...lookup?.rules,
  };
}

/** For a sync that has a lookup, or enriches. `unmapped` is the shape that waits for the lookup. */
export function requireWorkable(
  { rules, lookup }: Config,
  output: TableShape,
  unmapped: TableShape,
  lookedUp: readonly number[],
): void {
  const table = dottedName(output);
  if (rules.mode === 'enrich' && output.key.length === 0)
    refuse('mode', `${table} has no key, so nothing says which row to enrich.`, 'Give the table a primary key.');
  if (rules.mode === 'enrich' && output.key.length === output.columns.length)
    refuse('mappings', 'The sync enriches, and maps no column but the key.', 'Map the columns that it is to update.');
  if (!lookup) return;
  if (rules.mode !== 'append' && output.key.length > 0 && unmapped.key.length === 0) {
    const message = `The lookup's calls are kept in order by the key of ${table}, which the listener leaves out.`;
    refuse('topic.fields', message, 'Add its columns to the fields.');
  }
  if (lookup.rules.onManyRecords === 'all' && !keepsRecordsApart(rules, output, lookedUp)) {
    refuse(
      'lookup.onManyRecords',
      "All the records of a change would be written to one row, since the sync's key has none of the lookup's columns.",
      "Add one that tells them apart to the sync's key, or set onManyRecords to first.",
    );
  }
}
