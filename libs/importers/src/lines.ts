import { LineCounter } from 'yaml';

/** Finds the line and the column of any offset into the text. */
export function linesOf(text: string): LineCounter {
  const lines = new LineCounter();
  for (const { index } of text.matchAll(/^|(?<=\n)/g)) lines.addNewLine(index);
  return lines;
}
