import { waitForListener, type Product } from '@millrace/testing';
import type { Arena } from '../arena';
import { timeEach, type Result, type Trial } from '../heats';
import { startMeter, type Usage } from '../meter';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import { ORDERS_FILTER, growOrdersTo } from '../orders';
import { DIRECT, hostProduct, pidsOf, saveListener } from '../routes';
import { rateOf } from '../targets';

const ROWS = 2_000_000;
const DAMAGED_ROWS = 10;
const COPY_TIMEOUT_MS = 10 * 60_000;

const EQUAL = {
  name: 'verify',
  description: "from the request to the job's end, on equal tables; each row counts as a change",
  targets: rateOf(500_000),
};
const FILTERED = { name: 'verify-filtered', description: 'the same, with a filter', targets: [] };
const DAMAGED = { name: 'verify-damaged', description: `${DAMAGED_ROWS} rows differ, far apart`, targets: [] };

interface Job {
  readonly id: string;
  readonly state: string;
  readonly result?: { rows: number; missing: number; extra: number; different: number };
}

/** Times a job, which must find just what it should. */
async function timeVerify(
  arena: Arena,
  product: Product,
  listener: string,
  rows: number,
  different: number,
): Promise<Usage> {
  const stopMeter = startMeter(pidsOf(product));
  const { id } = await product.api.post<Job>(`/v1/listeners/${listener}/verify`, {});
  const job = await arena.until(
    'the verify to end',
    async () => {
      const polled = await product.api.get<Job>(`/v1/jobs/${id}`);
      return polled.state !== 'Running' && polled;
    },
    50,
  );
  const { result } = job;
  if (result?.rows !== rows || result.different !== different || result.missing + result.extra > 0)
    throw new Error(`The verify should find ${different} of ${rows} rows different: ${JSON.stringify(job)}`);
  return stopMeter(rows);
}

/** A job runs the same code on both routes. The tables are copied once, so it has one size. */
export function verifyRate(options: PartOptions): Promise<Result[]> {
  const rows = scaled(ROWS, options.scale);
  return timeEach([DIRECT], { ...options, sizes: [1] }, async (route, { arena, onOutput, time }) => {
    await growOrdersTo(arena, rows);
    const product = await hostProduct(arena, route, onOutput);
    const { api } = product;
    await saveListener(api, 'plain', { table: 'public.orders' });
    await saveListener(
      api,
      'filtered',
      { table: 'public.orders', filter: ORDERS_FILTER },
      { table: 'public.filtered' },
    );
    for (const name of ['plain', 'filtered']) await waitForListener(api, name, { timeoutMs: COPY_TIMEOUT_MS });
    await arena.onBoth('vacuum analyze');
    await arena.onBoth('checkpoint');

    const verifying = (listener: string, different = 0): Omit<Trial, 'heat'> => ({
      // The servers do most of the work, and the copy has warmed them.
      warmUp: () => Promise.resolve(),
      measure: () => timeVerify(arena, product, listener, rows, different),
    });
    await time({ heat: EQUAL, ...verifying('plain') }, { heat: FILTERED, ...verifying('filtered') });
    await arena.target.query(`update orders set note = null where id % ${Math.floor(rows / DAMAGED_ROWS)} = 0`);
    await time({ heat: DAMAGED, ...verifying('plain', DAMAGED_ROWS) });
  });
}
