import {
  findConnector,
  type Footprint,
  type JsonObject,
  type ListenerConfig,
  type PumpSpec,
  type PumpStatus,
} from '@millrace/contracts';
import { isDirect } from '@millrace/planner';
import { sourceOf } from './environment-parts';
import type { PumpEnvironment, RuntimeOptions } from './runtime-options';

type Install = { readonly namespace: string; readonly store: { readonly storeId: string } };

/** Names carry the store's id, so that two installs never touch each other's slots or marks. */
const nameFor = ({ namespace, store }: Install, owner: string): string => `${namespace}_${store.storeId}_${owner}`;

export function resourceNameOf(
  environment: Install,
  { id, generation, captureId }: Pick<ListenerConfig, 'id' | 'generation'> & Partial<Pick<ListenerConfig, 'captureId'>>,
  direct: boolean,
): string {
  return nameFor(environment, direct || !captureId ? `${id}_${generation}` : captureId);
}

export const ownsSlot = ({ kind }: PumpSpec): boolean => kind === 'capture' || kind === 'direct';

export async function footprintOf(environment: PumpEnvironment, spec: PumpSpec): Promise<Footprint> {
  const { store } = environment;
  const connection = await store.connectionAttributes(spec.connectionIds[0]);
  const [progress] = ownsSlot(spec) ? await store.progressOf([spec.id]) : [];
  const isFirst = spec.kind === 'capture' || spec.listener.generation === 1;
  return {
    connection,
    resourceName:
      spec.kind === 'capture'
        ? nameFor(environment, spec.captureId)
        : resourceNameOf(environment, spec.listener, spec.kind === 'direct'),
    kept: progress && {
      checkpoint: progress.checkpoint,
      claim: progress.status?.claim,
      forfeit: progress.status?.forfeit,
    },
    rules: spec.kind === 'capture' ? undefined : spec.sync.rules,
    adopts: isFirst && sourceOf(environment, spec).guard?.termsOf(connection).adopts,
  };
}

export function writerIdOf(storeId: string, listener: ListenerConfig): string {
  return `${storeId}_${listener.id}`;
}

/** Of the listeners that read through a pump's slot, as they are now. */
async function topicsUsing({ store, topology }: RuntimeOptions, spec: PumpSpec): Promise<JsonObject[]> {
  if (spec.kind === 'direct' && (await store.isCurrent(spec.listener.id, spec.listener.revision)))
    return [spec.listener.topic];
  const captureId = spec.kind === 'capture' ? spec.captureId : spec.listener.captureId;
  return (await store.snapshot()).listeners
    .filter((listener) =>
      spec.kind === 'direct'
        ? listener.id === spec.listener.id
        : listener.started && listener.captureId === captureId && !isDirect(listener, topology),
    )
    .map(({ topic }) => topic);
}

export async function inspectFootprint(
  options: RuntimeOptions,
  spec: PumpSpec,
  footprint: Footprint,
): Promise<Partial<PumpStatus>> {
  return (await sourceOf(options, spec).inspect?.(footprint, () => topicsUsing(options, spec))) ?? {};
}

/** Removes what a pump made, but for what another listener or a later generation still uses. Safe to repeat. */
export async function removeFootprint(options: RuntimeOptions, spec: PumpSpec): Promise<void> {
  const { store, connectors, route } = options;
  const source = sourceOf(options, spec);
  if (ownsSlot(spec)) await source.remove(await footprintOf(options, spec));
  if (spec.kind === 'capture') return route?.removeChangeLane(spec.captureId);

  const { listeners, syncs } = await store.snapshot();
  const { listener, sync } = spec;
  if (spec.kind === 'listen') return void (await inspectFootprint(options, spec, await footprintOf(options, spec)));

  const successor = listeners.find(({ id }) => id === listener.id);
  const writesOn = syncs.find(({ name }) => name === successor?.syncName)?.connectionId === sync.connectionId;
  const connection = await store.connectionAttributes(sync.connectionId);
  await findConnector(connectors.destinations, sync.destinationType).remove(
    connection,
    writerIdOf(store.storeId, listener),
    writesOn ? spec.id : undefined,
  );
}
