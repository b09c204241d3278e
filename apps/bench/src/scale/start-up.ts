import { waitFor, type AppProcess, type ApiClient, type ListenerStatus } from '@millrace/testing';
import { Arena } from '../arena';
import { scaled } from '../numbers';
import { chosenOf, type PartOptions } from '../options';
import { insertOrders } from '../orders';
import { percentile } from '../percentile';
import { outputOf } from '../progress';
import { inRounds } from '../rounds';
import { DIRECT, ROUTES, hostProduct, saveListener, type Route } from '../routes';
import { table } from '../table';
import { atMost } from '../verdict';
import { secondsOf } from './seconds-of';

const TARGET_READY_SECONDS = 3;
const TARGET_RUNNING_SECONDS = 2;
const ROWS = 1_000;
const POLL_MS = 40;

type Timing = readonly [what: string, seconds: number, target: number];

function untilState(api: ApiClient, listener: string, fits: (state: string) => boolean): Promise<unknown> {
  const hasState = async (): Promise<boolean> =>
    fits((await api.get<ListenerStatus>(`/v1/listeners/${listener}`)).state);
  return waitFor(`the state of ${listener} to change`, hasState, { intervalMs: POLL_MS });
}

function secondsToRun(api: ApiClient, listener: string): Promise<number> {
  return secondsOf(async () => {
    await api.patch(`/v1/listeners/${listener}`, { status: 'Enabled' });
    await untilState(api, listener, (state) => state === 'Running');
  });
}

async function secondsToRestart(standalone: AppProcess): Promise<number> {
  standalone.kill('SIGTERM');
  await standalone.exited;
  return secondsOf(() => standalone.restart());
}

function timeRoute(route: Route, options: PartOptions): Promise<Timing[]> {
  return Arena.with(async (arena) => {
    let readySeconds = NaN;
    const start: Route['start'] = async (...given) => {
      const starting = route.start(...given);
      readySeconds = await secondsOf(() => starting);
      return starting;
    };
    const { api, processes } = await hostProduct(arena, { ...route, start }, outputOf(options));
    const names = ['first', 'second'];
    for (const name of names) {
      await arena.onBoth(`create table ${name} (like orders including all)`);
      await arena.generate(insertOrders(`generate_series(1, ${scaled(ROWS, options.scale)}) as n`, name));
      await saveListener(api, name, { table: name }, {}, { listener: { status: 'Disabled' } });
    }
    const timings: Timing[] = [];
    for (const name of names) {
      timings.push([
        `${route.title}: the ${name} listener runs`,
        await secondsToRun(api, name),
        TARGET_RUNNING_SECONDS,
      ]);
      await arena.until(`${name} to be copied`, () => arena.checkTables(name).then(() => true), 200);
    }
    await api.patch('/v1/listeners/first', { status: 'Disabled' });
    await untilState(api, 'first', (state) => state !== 'Running');
    timings.push([`${route.title}: one runs again`, await secondsToRun(api, 'first'), TARGET_RUNNING_SECONDS]);
    if (route !== DIRECT) return timings;
    return [
      ['millrace start is ready, in an empty folder', readySeconds, TARGET_READY_SECONDS],
      ['millrace start is ready again', await secondsToRestart(processes[0]), TARGET_READY_SECONDS],
      ...timings,
    ];
  });
}

/** How long `millrace start` takes to be ready, and a listener from being enabled until it is `Running`. */
export async function startUp(options: PartOptions): Promise<string> {
  const rows = [['', 'Seconds', 'Target']];
  for (const route of chosenOf(ROUTES, options)) {
    const rounds = await inRounds(options.rounds, () => timeRoute(route, options));
    for (const [at, [what, , target]] of rounds[0].entries()) {
      const seconds = percentile(
        rounds.map((round) => round[at][1]),
        0.5,
      );
      rows.push([what, seconds.toFixed(2), atMost(seconds, target, ' s')]);
    }
  }
  return ['start-up: a listener is timed from the request that enables it, on new servers', table(rows)].join('\n');
}
