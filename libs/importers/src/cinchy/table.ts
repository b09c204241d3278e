import type { Place, Source } from '@millrace/config-file';
import { parse, type CsvError } from 'csv-parse/sync';
import type { Draft } from '../draft';

export interface ListenerRow {
  readonly place: Place;
  /** By `keyOf` the column's heading. Empty ones are left out. */
  readonly cells: ReadonlyMap<string, { readonly heading: string; readonly text: string }>;
}

export const keyOf = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

const REQUIRED = ['Name', 'Event Connector Type', 'Topic', 'Connection Attributes', 'Data Sync Config'];
/** Spreadsheets save with the separator of their locale, and the heading shows which. */
const HEADING = /^.*?(?:([,;\t])[" []*event.?connector.?type|event.?connector.?type[" \]]*([,;\t]))/im;

/** The rows of a Listener Config table. Whatever stands above its heading is a title. */
export function readListenerTable({ file, text }: Source, draft: Draft): ListenerRow[] {
  const heading = HEADING.exec(text);
  const fix = `Save the table with its heading, and with the columns ${REQUIRED.join(', ')}.`;
  const above = text.slice(0, heading?.index).split('\n').length - 1;
  if (!heading) {
    draft.refuse({ file, line: 1 }, 'No line has the heading Event Connector Type.', fix);
    return [];
  }
  let records: string[][];
  try {
    const delimiter = heading[1] ?? heading[2];
    records = parse(text.slice(heading.index), {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
    });
  } catch (error) {
    const advice = 'Put a cell that has quotes in quotes, and double those inside it.';
    draft.refuse({ file, line: above + Number((error as CsvError).lines) }, 'A quote is out of place.', advice);
    return [];
  }
  const headings = records[0].map((cell) => cell.trim());
  const keys = headings.map(keyOf);
  const missing = REQUIRED.filter((column) => !keys.includes(keyOf(column)));
  const repeated = headings.filter((_, index) => keys[index] && keys.indexOf(keys[index]) < index);
  if (missing.length > 0) draft.refuse({ file, line: above + 1 }, `The heading lacks ${missing.join(', ')}.`, fix);
  if (repeated.length > 0)
    draft.refuse({ file, line: above + 1 }, `The heading repeats ${repeated.join(', ')}.`, 'Keep one.');
  if (missing.length + repeated.length > 0) return [];

  let line = above + 1;
  const rows = records.flatMap((record, index) => {
    const place = { file, line };
    line += record.join().split('\n').length;
    const filled = record.flatMap((cell, at) => (cell.trim() ? [{ heading: headings[at], text: cell.trim() }] : []));
    if (index === 0 || filled.length === 0) return [];
    if (filled.every(({ heading }) => heading !== undefined))
      return { place, cells: new Map(filled.map((cell) => [keyOf(cell.heading), cell])) };
    draft.refuse(place, 'The row has more cells than the heading.', 'Put each cell that holds JSON in quotes.');
    return [];
  });
  if (records.every((record, index) => index === 0 || !record.join('').trim()))
    draft.refuse({ file, line: above + 1 }, 'The table has no rows.', 'Save it with its listeners.');
  return rows;
}
