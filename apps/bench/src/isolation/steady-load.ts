import { setTimeout as delay } from 'node:timers/promises';
import type { ApiClient } from '@millrace/testing';
import type { Arena } from '../arena';
import { moveToSmallTopic } from './stage';
import { SteadySync } from './steady-sync';

const SYNCS = 6;
const RATE = 25;
/** The load goes on for this long after each event, to catch a late pause. */
const AFTERMATH_MS = 1_500;

export const STEADY_LOAD = `${SYNCS} syncs, two of them on Small topics, each at ${RATE} transactions a second`;

export async function startSteadySyncs({ source, target }: Arena, api: ApiClient): Promise<SteadySync[]> {
  const syncs: SteadySync[] = [];
  while (syncs.length < SYNCS) syncs.push(await SteadySync.start(api, `steady_${syncs.length}`, source, target));
  for (const { name } of syncs.slice(-2)) await moveToSmallTopic(api, name, name);
  return syncs;
}

/** For each sync, the most milliseconds from source commit to destination row while `event` lasts. */
export function longestWaits(syncs: readonly SteadySync[], event: Promise<unknown>): Promise<number[]> {
  const over = event.then(() => delay(AFTERMATH_MS));
  return Promise.all(syncs.map(async (sync) => Math.max(...(await sync.delaysDuring(over, RATE)))));
}
