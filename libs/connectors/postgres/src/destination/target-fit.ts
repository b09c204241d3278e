import { MillraceError, keyNamesOf, type SyncRules, type TableShape } from '@millrace/contracts';
import { quoteName, quoteNames, quoteTable, showTable } from '@millrace/postgres-client';
import { isSameSet, type CatalogTable } from '../catalog';
import type { Alteration } from './alteration';
import type { BaseTypes } from './base-types';
import type { Layout } from './layout';
import { roundsSilently } from './rounding';

const path = 'destination';

export function hasKey({ uniqueKeys }: CatalogTable, key: readonly string[]): boolean {
  return uniqueKeys.some((unique) => !unique.deferrable && isSameSet(unique.columns, key));
}

/** Throws unless the table, once it is altered, can hold every row as it is. */
export function requireFit(
  table: CatalogTable,
  { columns: wanted, key, onlyUpdated }: Layout,
  alteration?: Alteration,
  bases?: BaseTypes,
): void {
  const target = alteration?.table ?? table;
  const shown = showTable(target);
  if (target.kind === 'other') {
    throw new MillraceError('DESTINATION_MISMATCH', `${shown} at the destination is not a table.`, {
      path,
      fix: 'Name a table.',
    });
  }
  const faults: [cause: string, mend: string][] = [];
  const columns = new Map(target.columns.map((column) => [column.name, column]));
  for (const { name, type, calculated } of wanted) {
    const column = columns.get(name);
    columns.delete(name);
    if (!column) faults.push([`lacks the column ${name}`, `ADD COLUMN ${quoteName(name)} ${type}`]);
    else if (!column.generated && !calculated) {
      const [sent, held] = [bases?.atSource(type) ?? type, bases?.here(column.type) ?? column.type];
      if (roundsSilently(sent, held))
        faults.push([`would round ${name} from ${sent} to ${held}`, `ALTER COLUMN ${quoteName(name)} TYPE ${sent}`]);
    }
  }
  for (const { name, required } of columns.values()) {
    if (required && !onlyUpdated)
      faults.push([
        `requires ${name}, which the source does not send`,
        `ALTER COLUMN ${quoteName(name)} DROP NOT NULL`,
      ]);
  }
  if (key.length > 0 && !hasKey(target, key)) {
    faults.push([`has no unique key on (${key.join(', ')})`, `ADD UNIQUE (${quoteNames(key)})`]);
  }
  if (faults.length === 0) return;
  const hasOtherKey =
    !onlyUpdated &&
    target.uniqueKeys[0]?.primary &&
    key.some((name) => !target.columns.some((column) => column.name === name && column.number > 0));
  const mend = `ALTER TABLE ${quoteTable(target)} ${faults.map(([, action]) => action).join(', ')};`;
  throw new MillraceError(
    'DESTINATION_MISMATCH',
    `The destination's table ${shown} ${faults.map(([cause]) => cause).join(', and ')}.`,
    {
      path,
      fix: hasOtherKey
        ? `Its rows are kept under another key. Drop it, so that it is made and filled anew, or name another table.`
        : `Run there: ${[...(alteration?.sql ?? []), mend].join(' ')}`,
    },
  );
}

export function requireRoomForRepeats(target: CatalogTable, shape: TableShape, rules: SyncRules): void {
  const key = keyNamesOf(shape);
  const repeats = rules.mode === 'append' && (rules.onChanged !== 'ignore' || rules.onDropped !== 'ignore');
  if (!repeats || !target.uniqueKeys.some(({ columns }) => isSameSet(columns, key))) return;
  throw new MillraceError(
    'DESTINATION_MISMATCH',
    `${showTable(target)} is unique on (${key.join(', ')}), and an appended table gets a row for each change.`,
    { path: 'mode', fix: 'Drop that constraint, or name another table.' },
  );
}
