import { randomBytes } from 'node:crypto';
import { startHttpServer, type ReceivedRequest } from '@millrace/testing';
import { Webhook } from 'standardwebhooks';
import type { Arena } from '../arena';
import { timeEach, type Heat, type Result } from '../heats';
import { drainInserts } from '../loads/insert-backlog';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import { ROUTES, hostProduct, pidsOf, saveListener, untilRunning } from '../routes';
import { rateOf } from '../targets';

const TRANSACTIONS = 4000;
const BODIES_AT_ONCE = 50;
const SIGNATURES_CHECKED = 100;

const WEBHOOKS: Heat = {
  name: 'webhooks',
  description: 'a backlog of inserts, signed, until a local receiver has parsed them all',
  targets: rateOf(50_000),
};

interface Call extends Pick<ReceivedRequest, 'headers'> {
  /** Not a string, since a large round's would not fit the heap. */
  readonly body: Buffer;
}

/** PostgreSQL reads the bodies itself, so that the tables can be compared digit for digit. */
async function checkCalls(arena: Arena, calls: readonly Call[], secret: string): Promise<void> {
  for (const { body, headers } of calls.slice(-SIGNATURES_CHECKED))
    new Webhook(secret).verify(body, headers as Record<string, string>);
  for (let at = 0; at < calls.length; at += BODIES_AT_ONCE) {
    const bodies = calls.slice(at, at + BODIES_AT_ONCE).map(({ body }) => body.toString());
    await arena.target.query(
      `insert into orders select r.*
       from jsonb_path_query($1, '$[*].events[*].after') as after, jsonb_populate_record(null::orders, after) as r`,
      [`[${bodies.join()}]`],
    );
  }
  await arena.checkTables();
}

/** A backlog of inserts, sent as signed webhooks of the default size to a receiver that parses each. */
export function webhooks(options: PartOptions): Promise<Result[]> {
  return timeEach(ROUTES, options, async (route, { arena, onOutput, time }) => {
    let received = 0;
    const calls: Call[] = [];
    const receiver = await startHttpServer(
      ({ body, headers }) => {
        received += (JSON.parse(body) as { events: unknown[] }).events.length;
        calls.push({ body: Buffer.from(body), headers });
      },
      { record: false },
    );
    arena.atEnd(() => receiver.close());
    const product = await hostProduct(arena, route, onOutput);
    const { api } = product;
    const signingSecret = `whsec_${randomBytes(32).toString('base64')}`;
    await api.put('/v1/connections/receiver', { type: 'http', url: receiver.url });
    const destination = { type: 'http', connection: 'receiver', signingSecret };
    await saveListener(api, 'hooks', { table: 'public.orders' }, destination);
    await untilRunning(arena, api, 'hooks');

    await time({
      heat: WEBHOOKS,
      async measure(scale) {
        const usage = await drainInserts(arena, pidsOf(product), scaled(TRANSACTIONS, scale), () => received);
        await checkCalls(arena, calls.splice(0), signingSecret);
        return usage;
      },
    });
  });
}
