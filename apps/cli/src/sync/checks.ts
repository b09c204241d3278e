import { counted, type MillraceClient } from '@millrace/api-client';
import { MillraceError } from '@millrace/contracts';
import { EXIT } from '../shell/exit-codes';
import { Failure, reworded } from '../shell/failure';
import { MARKS, noticeLines } from '../terminal/notice';
import type { Ends } from './ends';
import type { Reporter } from './reporter';
import { chooseTables, sourceTypeOf, type Choice, type Request } from './tables';

export async function checkEnds(
  client: MillraceClient,
  ends: Ends,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<boolean> {
  const reports = await Promise.all(
    (['source', 'destination'] as const).map(async (side) => {
      const check = { draft: ends[side].connection, for: side === 'source' ? sourceTypeOf(ends.source) : side };
      const report = await client.checkConnection(side, check, { signal }).catch((error: unknown) => {
        throw reworded(error, (fault) => ({ ...fault, where: `The ${side}` }));
      });
      return { side, url: ends[side].label, ...report };
    }),
  );
  for (const report of reports) {
    const { side, url, ok, checks } = report;
    const head = [ok ? MARKS.ok : MARKS.error, side === 'source' ? ' Source       ' : ' Destination  ', url];
    const notices = checks.flatMap(({ name, status, message, fix }) =>
      status === 'passed'
        ? []
        : noticeLines({ level: status === 'failed' ? 'error' : 'warning', message, fix }, `${name}: `),
    );
    reporter.tell('checked', report, head, ...notices.map((line) => ['  ', line]));
  }
  return reports.every(({ ok }) => ok);
}

export async function chooseAndTell(
  client: MillraceClient,
  ends: Ends,
  request: Request,
  reporter: Reporter,
): Promise<Choice> {
  const choice = await chooseTables(client, ends.source, request);
  const { tables, leftOut } = choice;
  reporter.tell(
    'chosen',
    { tables, leftOut },
    ...leftOut.flatMap((each) => noticeLines({ ...each, level: 'warning' }, `Left out ${each.table}: `)),
  );
  if (tables.length > 0) return choice;
  const message =
    leftOut.length > 0
      ? `None of the source's ${counted(leftOut.length, 'table')} can be synced.`
      : 'The source has no tables.';
  const fix = leftOut.length > 0 ? 'Mend one as it says above.' : "Check the database's name in the source's URL.";
  throw new Failure([new MillraceError('TABLE_MISSING', message, { fix })], EXIT.badInput);
}
