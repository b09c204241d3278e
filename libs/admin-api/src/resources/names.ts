import type { Selection } from '@millrace/config-store';
import { type Json, MillraceError } from '@millrace/contracts';
import { Faults, quotable } from '../input/faults';

/** No URL could name a lone surrogate, "." or "..". */
export const NAME = /^(?!\s|\.\.?$)[^\p{Cc}\p{Cs}]{1,200}(?<!\s)$/u;

export function checkName(name: Json, faults: Faults): void {
  if (typeof name === 'string' && NAME.test(name)) return;
  faults.add(
    'name',
    'must be 1 to 200 characters, with no control character and no space at either end, and not "." or ".."',
  );
}

export function refuseMissing(kind: string, name: string): never {
  throw new MillraceError('NOT_FOUND', `There is no ${kind} named "${quotable(name)}".`, {
    fix: `Check the name, in which letter case counts. GET /v1/${kind}s lists them.`,
  });
}

export async function loadNamed<Row>(
  kind: string,
  name: string,
  select: (selection: Selection) => Promise<Row[]>,
): Promise<Row> {
  const [row] = NAME.test(name) ? await select({ name }) : [];
  return row ?? refuseMissing(kind, name);
}
