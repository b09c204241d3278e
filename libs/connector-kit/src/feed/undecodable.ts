import {
  MillraceError,
  problemOf,
  type Change,
  type Key,
  type Problem,
  type Row,
  type TableShape,
} from '@millrace/contracts';
import { readValues, rowOf, textOfBytes } from '@millrace/values';
import type { UndecodableEvent } from '../source-definition';

const MAX_RAW_BYTES = 1024 * 1024;
const MAX_REASON_LENGTH = 2000;
const COLUMNS = ['event', 'key', 'raw'].map((name) => ({ name, type: 'text' }));

export interface Letter {
  readonly table: TableShape;
  readonly row: Row;
  readonly problem: Problem;
}

/** Nothing can tell which of its bytes belong to a column that is left out, so with `hidesColumns` none is kept. */
export function letterOf({ id, key, raw, reason }: UndecodableEvent, of: TableShape, hidesColumns: boolean): Letter {
  const text = textOfBytes(raw.subarray(0, MAX_RAW_BYTES));
  return {
    table: { ...of, columns: COLUMNS, key: [], undecoded: true },
    row: rowOf([id, key ? JSON.stringify(key) : null, hidesColumns ? undefined : text]),
    problem: problemOf(new MillraceError('UNDECODABLE', reason.slice(0, MAX_REASON_LENGTH))),
  };
}

/** The source's key of the row that a letter of an undecodable event concerns, if it is known. */
export function keyOfUndecoded({ after }: Change): Key | null {
  return JSON.parse(readValues(after as Row)[1] ?? 'null') as Key | null;
}
