import { MillraceError } from '@millrace/contracts';
import { unbracketed } from '@millrace/filter-language';
import { closest } from 'fastest-levenshtein';

/** Finds a column as the filter language does: in any letter case, an exact match first, with or without brackets. */
export function findByName<Item>(
  items: readonly Item[],
  namesOf: (item: Item) => readonly string[],
  typed: string,
  path: string,
): Item {
  const wanted = [typed, unbracketed(typed)];
  const depth = Math.max(...items.map((item) => namesOf(item).length));
  for (const fold of [(name: string) => name, (name: string) => name.toLowerCase()]) {
    for (let rank = 0; rank < depth; rank++) {
      const found = items.filter((item) => wanted.some((name) => fold(name) === fold(namesOf(item)[rank] ?? '')));
      if (found.length === 1 || (found.length > 1 && rank > 0)) return found[0];
      if (found.length > 1) {
        throw new MillraceError(
          'INVALID_CONFIG',
          `More than one column is called ${typed}, in different letter cases.`,
          {
            path,
            fix: 'Spell it exactly as the column is.',
          },
        );
      }
    }
  }
  const nearest = closest(
    typed,
    items.map((item) => namesOf(item)[0]),
  );
  throw new MillraceError('INVALID_CONFIG', `${path} names ${typed}, and there is no such column.`, {
    path,
    fix: `Did you mean "${nearest}"?`,
  });
}
