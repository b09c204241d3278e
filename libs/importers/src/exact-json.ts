import { messageOf } from '@millrace/contracts';
import { isSafeNumber, parse } from 'lossless-json';
import { linesOf } from './lines';

export type ParsedJson = { readonly value: unknown } | { readonly line: number; readonly fault: string };

/** A number that would lose digits stays text. The fault quotes nothing, since the text may hold a secret. */
export function parseJson(text: string): ParsedJson {
  try {
    return { value: parse(text, null, (number) => (isSafeNumber(number) ? Number(number) : number)) };
  } catch (error) {
    const offset = Number(/at position (\d+)$/.exec(messageOf(error))?.[1] ?? 0);
    const { line, col } = linesOf(text).linePos(offset);
    const what = messageOf(error).startsWith('Duplicate key') ? 'repeats a key' : 'is not valid JSON';
    return { line, fault: `${what} at column ${col}` };
  }
}
