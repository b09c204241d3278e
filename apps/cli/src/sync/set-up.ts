import { someOf } from '../terminal/text';
import { applyConfig, counted, type Config, type MillraceClient } from '@millrace/api-client';
import { MillraceError } from '@millrace/contracts';
import { checkLines } from '../listeners/check';
import { MARKS, noticeLines } from '../listeners/health';
import { EXIT } from '../shell/exit-codes';
import { Failure, failureOf } from '../shell/failure';
import type { End, Side } from './ends';
import type { Reporter } from './reporter';
import { chooseTables, sourceTypeOf, type Choice, type Request } from './tables';

export type Ends = Record<Side, End>;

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
        const { faults, exitCode } = failureOf(error);
        throw new Failure(
          faults.map((fault) => ({ ...fault, where: `The ${side}` })),
          exitCode,
        );
      });
      return { side, url: ends[side].label, ...report };
    }),
  );
  for (const report of reports) {
    const { side, url, ok, checks } = report;
    const head = [ok ? MARKS.ok : MARKS.error, side === 'source' ? ' Source       ' : ' Destination  ', url];
    reporter.tell('checked', report, head, ...checkLines(checks.filter(({ status }) => status !== 'passed')));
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

export const connectionsOf = ({ source, destination }: Ends): Config['connections'] => ({
  source: source.connection,
  destination: destination.connection,
});

function configOf(ends: Ends, { topics }: Choice): Config {
  const { connection, path: topicPrefix } = ends.destination;
  const destination = { type: connection.type, connection: 'destination', topicPrefix };
  const listener = {
    eventConnectorType: sourceTypeOf(ends.source),
    connectionAttributes: { connection: 'source' },
    dataSyncConfig: 'sync',
    status: 'Enabled',
    active: true,
  };
  return {
    connections: connectionsOf(ends),
    syncs: { sync: { destination } },
    listeners: Object.fromEntries(Object.entries(topics).map(([name, topic]) => [name, { ...listener, topic }])),
  };
}

/** Saves all or nothing, once the API has tried it against both servers. */
export async function save(
  client: MillraceClient,
  ends: Ends,
  choice: Choice,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<void> {
  const { changes } = await applyConfig(client, { config: configOf(ends, choice), prune: true }, { signal });
  const listeners = changes.filter(({ resource }) => resource === 'listener');
  const resumed = listeners.filter(({ action }) => action === 'create').length < Object.keys(choice.topics).length;
  const effects = listeners.flatMap(({ action, effects }) => (action === 'create' ? [] : effects));
  const notes = effects.filter(({ kind }) => kind !== 'resume').map(({ message }) => message);
  if (!resumed && ends.destination.connection.type === 'http')
    notes.push('A webhook gets the changes from now on, and not the rows that exist.');
  reporter.tell(
    'started',
    { resumed, notes },
    [MARKS.ok, ` ${resumed ? 'Resuming' : 'Tables  '}     ${someOf(choice.tables, 8)}`],
    ...notes.flatMap((message) => noticeLines({ level: 'warning', message })),
  );
}
