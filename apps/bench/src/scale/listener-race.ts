import { applyConfig } from '@millrace/api-client';
import { digits, scaled } from '../numbers';
import type { PartOptions } from '../options';
import { report } from '../report';
import { CLUSTER, hostProduct, pidsOf } from '../routes';
import { listenerForEach } from './listener-for-each';
import { secondsOf } from './seconds-of';
import { raceOverTables, type SpreadRace } from './spread-race';

const LISTENERS = 200;
const POLL_MS = 1_000;

/** A listener and a sync for each of many tables of one database. */
export async function listenerRace(options: PartOptions): Promise<string> {
  const tables = scaled(LISTENERS, options.scale);
  const lines = [`listeners: ${digits(tables)} tables, each with a listener and a sync of its own`];
  const start: SpreadRace['start'] = async (route, { arena, onOutput }, spread) => {
    const product = await hostProduct(arena, route, onOutput);
    const client = product.api.typed;
    const haveCopied = async (): Promise<boolean> =>
      (await client.listeners.all()).every(({ state, copy }) => state === 'Running' && copy?.state === 'Done');
    const startSeconds = await secondsOf(async () => {
      await applyConfig(client, { config: listenerForEach(spread.names) });
      await arena.until('every listener to have copied', haveCopied, POLL_MS);
    });
    const burstSeconds = await secondsOf(await spread.fence());
    lines.push(
      `From applying the config until all have copied: ${startSeconds.toFixed(1)} s.`,
      `One new row in every table: ${burstSeconds.toFixed(1)} s.`,
    );
    return pidsOf(product);
  };
  const results = await raceOverTables({ name: 'listeners', tables, routes: [CLUSTER], start }, options);
  return `${lines.join('\n')}\n\n${report(results)}`;
}
