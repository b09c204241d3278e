import { appDown, describeProblem, findRegistered, type ListenerConfig, shouldRun } from '@millrace/contracts';
import type { ListenerDescription } from '@millrace/planner';
import type { AdminApiOptions } from '../options';

export type Trouble = Pick<ListenerDescription, 'state' | 'code' | 'message' | 'problem'>;

/** By id, for each of the listeners that should run and whose connector app does not. */
export async function appTroubleOf(
  { apps, store }: AdminApiOptions,
  listeners: readonly ListenerConfig[],
): Promise<Map<string, Trouble>> {
  const down = apps.registered.filter(({ running }) => !running);
  if (down.length === 0) return new Map();
  const syncs = await store.admin.syncOutlines(listeners.map(({ syncName }) => syncName));
  return new Map(
    listeners.flatMap(({ id, status, active, sourceType, syncName }): [string, Trouble][] => {
      const type =
        findRegistered(down, 'source', sourceType) ?? findRegistered(down, 'destination', syncs.get(syncName)?.type);
      if (!type || !shouldRun({ status, active })) return [];
      const problem = appDown(type);
      return [[id, { state: 'Failed', code: problem.code, message: describeProblem(problem), problem }]];
    }),
  );
}
