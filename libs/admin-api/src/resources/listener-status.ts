import type { ListenerStatus } from '@millrace/api-client';
import type { References } from '@millrace/config-store';
import type { ListenerConfig } from '@millrace/contracts';
import { describeListener, pumpIdsOf, resumableUntil } from '@millrace/planner';
import type { Caller } from '../caller';
import type { AdminApiOptions } from '../options';
import { appTroubleOf } from './app-trouble';
import { flowOf } from './listener-flow';
import { topicNameOf } from './topic-name';
import { messageFor, problemFor } from './withheld';

export async function readListenerStatus(
  options: AdminApiOptions,
  listeners: readonly ListenerConfig[],
  references: References,
  caller: Caller,
): Promise<ListenerStatus[]> {
  const { topology } = options;
  const store = options.store.admin;
  const pumpIds = [...new Set(listeners.flatMap((listener) => pumpIdsOf(listener, topology)))];
  const [reports, checkpoints, facts, troubles, syncs] = await Promise.all([
    store.pumpReports(pumpIds),
    store.checkpoints(topology === 'cluster' ? pumpIds : []),
    store.listenerFacts(listeners.map(({ id }) => id)),
    appTroubleOf(options, listeners),
    store.syncOutlines(listeners.map(({ syncName }) => syncName)),
  ]);
  return listeners.map((listener) => {
    const { lastGap: gap = null, deadLetters = 0 } = facts.get(listener.id) ?? {};
    const { lanes, ...description } = {
      ...describeListener(listener, topology, reports),
      ...troubles.get(listener.id),
    };
    return {
      id: listener.id,
      generation: listener.generation,
      replaysFrom: listener.replay?.from ?? null,
      flow: flowOf(options, listener, syncs.get(listener.syncName), references),
      ...description,
      problem: problemFor(caller, description.problem),
      message: messageFor(caller, description.code, description.message),
      lanes: lanes && { ...lanes, topic: topicNameOf(lanes.topic, references) },
      resumableUntil: resumableUntil(
        listener,
        pumpIdsOf(listener, topology).map((id) => ({
          checkpoint: checkpoints.get(id) ?? null,
          status: reports.get(id)?.status ?? null,
        })),
        description.pendingChanges > 0,
      ),
      lastGap: gap && { code: gap.code, message: gap.message, at: gap.at.toISOString() },
      deadLetters,
    };
  });
}
