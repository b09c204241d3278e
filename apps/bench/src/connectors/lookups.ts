import { setTimeout as delay } from 'node:timers/promises';
import { startHttpServer, type Product } from '@millrace/testing';
import type { Arena } from '../arena';
import { timeEach, type Heat, type Result } from '../heats';
import { whileBacklogPilesUp } from '../loads/backlog';
import type { Usage } from '../meter';
import { digits, scaled } from '../numbers';
import type { PartOptions } from '../options';
import { ORDERS } from '../orders';
import { ROUTES, hostProduct, pidsOf, saveListener, untilRunning } from '../routes';
import { insertInTransactions } from '../sql';
import { rateOf } from '../targets';

const ANSWER_MS = 20;
const CONCURRENCY = 32;
const ALLOWED_RATE = (CONCURRENCY * 1000) / ANSWER_MS;
const ROWS = 12_000;
const ROWS_EACH = 10;
const WARM_UP_SHARE = 0.25;

const LOOKUP = {
  connection: 'directory',
  path: '/customers/@customer_id',
  columns: [{ name: 'tier', path: '$.customer.tier', type: 'integer' }],
};

const MODES = (['mirror', 'enrich'] as const).map((mode) => {
  const heat: Heat = {
    name: `lookups-${mode}`,
    description:
      'a backlog of inserts, until the last is written with its answer. ' +
      `The API takes ${ANSWER_MS} ms, so ${CONCURRENCY} calls at once allow ${digits(ALLOWED_RATE)} a second`,
    targets: rateOf(0.8 * ALLOWED_RATE),
  };
  return { mode, heat };
});

/** Gives the check that it has had so many calls, and never too many at once. */
async function hostDirectory(arena: Arena, { api }: Product): Promise<(calls: number) => void> {
  let calls = 0;
  const directory = await startHttpServer(
    async ({ target }) => {
      calls++;
      await delay(ANSWER_MS);
      return { json: { customer: { tier: Number(target.split('/')[2]) % 7 } } };
    },
    { record: false },
  );
  arena.atEnd(() => directory.close());
  await api.put('/v1/connections/directory', { type: 'http', url: directory.url, maxConcurrency: CONCURRENCY });
  return (expected) => {
    if (calls !== expected || directory.peakConcurrency > CONCURRENCY)
      throw new Error(`${expected} rows made ${calls} calls, ${directory.peakConcurrency} at once.`);
  };
}

/** A backlog of inserts, each looked up in a local API that takes a fixed time. */
export function lookups(options: PartOptions): Promise<Result[]> {
  return timeEach(ROUTES, options, async (route, { arena, onOutput, time }) => {
    await arena.onBoth('alter table orders add tier int');
    const product = await hostProduct(arena, route, onOutput);
    const checkCalls = await hostDirectory(arena, product);
    let made = 0;
    for (const { mode, heat } of MODES) {
      const written = mode === 'enrich' ? arena.source : arena.target;
      const deleteListener = await saveListener(
        product.api,
        mode,
        { table: 'public.orders' },
        { connection: written.name },
        { sync: { mode, lookup: LOOKUP }, listener: { autoOffsetReset: 'Latest' } },
      );
      await untilRunning(arena, product.api, mode);
      const measure = async (scale: number): Promise<Usage> => {
        const [before, rows] = [made, scaled(ROWS, scale)];
        made += rows;
        const write = (): Promise<void> => arena.generate(insertInTransactions(ORDERS, rows, ROWS_EACH, before));
        const { stopMeter } = await whileBacklogPilesUp(arena, pidsOf(product), write);
        await arena.untilFound('the last row', `select from orders where id = ${made} and tier is not null`, written);
        const usage = stopMeter(rows);
        if (mode === 'mirror') await arena.checkTables();
        const wrong = await written.query(
          `select from orders where id > ${before} and tier is distinct from customer_id % 7`,
        );
        if (wrong.length > 0) throw new Error(`${wrong.length} of ${rows} rows have the wrong answer.`);
        checkCalls(made);
        return usage;
      };
      await time({ heat, warmUp: () => measure(options.scale * WARM_UP_SHARE), measure });
      await deleteListener();
      await arena.untilSlotsAreGone();
    }
  });
}
