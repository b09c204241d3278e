import type { LeftOutColumn } from '@millrace/api-client';
import { dottedName, MillraceError, type MirrorTable, type SyncRules, type TableShape } from '@millrace/contracts';
import type { TableShaper } from '@millrace/transforms';

export const KINDS = ['missing', 'extra', 'different'] as const;
export type Kind = (typeof KINDS)[number];

/** Null if the destination is meant to equal a set of the table's rows. */
export function whyNoMirror(input: TableShape, { output }: TableShaper, { mode }: SyncRules): string | null {
  if (mode !== 'mirror') return `The sync's mode is ${mode}, so the destination does not mirror it.`;
  if (input.key.length === 0) return 'It has no key, so its rows are only appended.';
  if (output.group) return "Its key comes from the sync's lookup, which verify does not make.";
  return output.events ? 'Its filter selects events, so the destination does not mirror it.' : null;
}

/** The kinds of difference that a sync's rules allow, and why. */
export function allowedDifferences({ onNew, onChanged, onDropped }: SyncRules): Partial<Record<Kind, string>> {
  return {
    ...(onNew === 'ignore' && { missing: 'onNew is ignore.' }),
    ...(onDropped === 'ignore' && { extra: 'onDropped is ignore.' }),
    ...(onChanged !== 'update' && { different: 'onChanged skips updates, so only keys are compared.' }),
  };
}

/** `compared` indexes the shaper's output. Constants and the stamp of expiry choose the rows, so they need no comparing. */
export function chooseColumns(
  { mapping: { output, unstable, lookedUp } }: TableShaper,
  mirror: MirrorTable,
  { onChanged, onDropped }: SyncRules,
): { compared: number[]; leftOut: LeftOutColumn[] } {
  const held = new Map(mirror.columns.map((column) => [column.name, column]));
  const lacking = output.columns.map(({ name }) => name).filter((name) => !held.has(name));
  if (lacking.length > 0) {
    throw new MillraceError(
      'DESTINATION_MISMATCH',
      `The destination's table ${dottedName(mirror)} lacks ${lacking.join(', ')}.`,
      {
        fix: 'If the column is new, try again once the listener has added it. Otherwise add it there, and verify with repair.',
      },
    );
  }
  const compared: number[] = [];
  const leftOut: LeftOutColumn[] = [];
  const whyNot = (name: string, index: number): string | null => {
    if (mirror.key.includes(name)) return null;
    if (held.get(name)?.generated) return 'The destination generates it.';
    if (lookedUp.includes(index)) return "It comes from the sync's lookup.";
    return unstable.includes(index) ? 'It depends on the clock or the event.' : null;
  };
  output.columns.forEach(({ name, constant }, index) => {
    const why = whyNot(name, index);
    held.delete(name);
    if (why) leftOut.push({ column: name, why });
    else if (constant === undefined && (onChanged === 'update' || mirror.key.includes(name))) compared.push(index);
  });
  if (typeof onDropped === 'object') held.delete(onDropped.expire);
  for (const { name, generated } of held.values())
    leftOut.push({ column: name, why: generated ? 'The destination generates it.' : "It is the destination's own." });
  return { compared, leftOut };
}
