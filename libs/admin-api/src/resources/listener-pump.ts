import type { Catalog } from '@millrace/config-store';
import { type ListenerConfig, type ListenerPumpSpec, MillraceError, shouldRun } from '@millrace/contracts';
import { describeListener, pumpIdsOf, readingPumpsOf } from '@millrace/planner';
import type { ListenerToCheck } from '@millrace/runtime';
import type { AdminApiOptions } from '../options';
import { flowsOf } from '../rules/flow';
import { appTroubleOf, type Trouble } from './app-trouble';
import { loadNamed } from './names';

export function loadListener({ store }: AdminApiOptions, name: string): Promise<ListenerConfig> {
  return loadNamed('listener', name, (selection) => store.admin.listeners(selection));
}

/** A job works through the listener's stream. It waits out a pause or an outage, but a stopped listener may stay so. */
export function requireGoing(listener: ListenerConfig): ListenerConfig {
  if (shouldRun(listener)) return listener;
  const state = listener.status === 'Disabled' ? 'disabled' : 'not active';
  throw new MillraceError(
    'LISTENER_STOPPED',
    `The listener "${listener.name}" is ${state}, and a job needs it to run.`,
  );
}

/** Undefined until the listener has first been enabled. */
export async function readingPumpOf(
  options: AdminApiOptions,
  { id }: ListenerConfig,
): Promise<ListenerPumpSpec | undefined> {
  return readingPumpsOf(await options.store.runtime.snapshot(), options.topology).get(id);
}

/** Its message may quote a row. */
export async function conditionOf(options: AdminApiOptions, listener: ListenerConfig): Promise<Trouble> {
  const { store, topology } = options;
  const reports = await store.admin.pumpReports(pumpIdsOf(listener, topology));
  return (await appTroubleOf(options, [listener])).get(listener.id) ?? describeListener(listener, topology, reports);
}

/** A listener of a catalog that may not have been saved, with every secret that it uses. */
export async function toCheckOf({ store }: AdminApiOptions, catalog: Catalog, name: string): Promise<ListenerToCheck> {
  const listeners = catalog.listeners.filter((listener) => listener.name === name);
  const [{ listener, source, sync, destination }] = flowsOf({ ...catalog, listeners });
  const [sourceConnection, destinationConnection] = await Promise.all(
    [source, destination].map(({ attributes }) => store.admin.readSecretRefs(attributes)),
  );
  return { listener, sync: await store.admin.revealSync(sync), sourceConnection, destinationConnection };
}
