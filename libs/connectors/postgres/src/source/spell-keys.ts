import { MillraceError, messageOf, type Footprint, type TableShape } from '@millrace/contracts';
import { isBadValue } from '@millrace/postgres-client';
import { atSource } from './source-session';

export function spellKeys(
  footprint: Footprint,
  { columns, key }: TableShape,
  keys: readonly (readonly string[])[],
): Promise<string[][]> {
  return atSource(footprint, async (session) => {
    const spelled: string[][] = [];
    for (const [place, column] of key.entries()) {
      const { name, type } = columns[column];
      // format() gives a type's own output, where a cast to text may give another.
      const sql = `select array(select format('%s', given::${type})
        from unnest($1::text[]) with ordinality as keys (given, place) order by place) as texts`;
      const { texts } = await session
        .queryOne<{ texts: string[] }>(sql, [keys.map((values) => values[place])])
        .catch((error: MillraceError) => {
          if (!isBadValue(error)) throw error;
          throw new MillraceError(
            'INVALID_CONFIG',
            `The key column ${name} is of type ${type}: ${messageOf(error.cause)}.`,
            {
              path: 'keys',
              fix: 'Correct that key, and send the request again.',
            },
          );
        });
      spelled.push(texts);
    }
    return keys.map((_, index) => spelled.map((texts) => texts[index]));
  });
}
