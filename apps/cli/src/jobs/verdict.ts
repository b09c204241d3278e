import {
  counted,
  formatCount,
  type Differences,
  shellWord,
  totalOf,
  VERDICTS,
  type VerifyResult,
} from '@millrace/api-client';
import { EXIT } from '../shell/exit-codes';
import { MARKS, noticeLines } from '../terminal/notice';
import { keyOf } from '../terminal/rows';
import { table } from '../terminal/table';
import { dim, red, type Text } from '../terminal/text';
import type { Outcome } from './outcome';

function notComparedIn({ leftOut, notChecked }: VerifyResult['tables'][number]): string {
  const names = [...leftOut.map(({ column }) => column), ...Object.keys(notChecked)];
  return names.length > 0 ? `not compared: ${names.join(', ')}` : '';
}

function countsOf({ tables }: VerifyResult): Text[] {
  const rows = tables.map((each) => [
    each.table,
    formatCount(each.rows),
    ...VERDICTS.map((verdict) => (each[verdict] > 0 ? red(formatCount(each[verdict])) : '0')),
    dim(notComparedIn(each)),
  ]);
  const header = ['TABLE', 'ROWS', ...VERDICTS.map((verdict) => verdict.toUpperCase())];
  return rows.length > 0 ? [...table(rows, { header, alignRight: [1, 2, 3, 4, 5] }), ''] : [];
}

function samplesOf({ samples }: Differences): Text[] {
  const rows = VERDICTS.flatMap((verdict) =>
    (samples?.[verdict] ?? []).map(({ table, key }) => [verdict, table, keyOf(key)]),
  );
  return table(rows, { indent: '  ' });
}

function conclusionOf(listener: string, result: VerifyResult): Text[] {
  const { equal, rows, repair, tables, failed } = result;
  const mended = repair?.mended ? `Mended ${counted(repair.mended, 'row')}. ` : '';
  if (equal) return [[MARKS.ok, ` ${mended}Source and destination are equal: ${counted(rows, 'row')} checked.`]];
  const remaining = repair?.remaining ?? result;
  const differing = totalOf(remaining);
  if (differing === 0) {
    const cause = failed.length > 0 ? `${counted(failed.length, 'table')} could not be` : 'No table could be';
    return [[MARKS.error, ` ${mended}${cause} compared${tables.length > 0 ? '; the rest are equal' : ''}.`]];
  }
  return [
    [MARKS.error, ` ${mended}${counted(differing, 'row')} ${differing === 1 ? 'differs' : 'differ'}.`],
    ...samplesOf(remaining),
    ...(repair?.why ?? [`Fix: millrace verify ${shellWord(listener)} --repair`]).map((why) => `  ${why}`),
  ];
}

export function verdictOf(listener: string, result: VerifyResult): Outcome {
  const lines = [
    ...countsOf(result),
    ...result.skipped.flatMap(({ table, why }) =>
      noticeLines({ level: 'warning', message: why }, `Skipped ${table}: `),
    ),
    ...result.failed.flatMap((failure) => noticeLines({ ...failure, level: 'error' }, `${failure.table}: `)),
    ...conclusionOf(listener, result),
  ];
  const differs = totalOf(result.repair?.remaining ?? result) > 0;
  return { lines, exitCode: result.equal ? EXIT.ok : differs ? EXIT.no : EXIT.failed };
}
