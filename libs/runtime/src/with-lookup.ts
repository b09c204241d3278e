import { findLookup, type Destination, type ListenerPumpSpec } from '@millrace/contracts';
import { LookupWriter } from '@millrace/transforms';
import type { EndContext } from './attempt';
import type { PumpEnvironment } from './runtime-options';
import { joinConfigOf } from './shaper-of';
import { withSecrets } from './with-secrets';

/**
 * A lookup is made by the pump that writes to the destination: it holds up no other listener there, stops when the
 * sync is paused, and none of its answers is in a topic, where a repeat could differ from it. A sync without
 * one is wrapped too, since a lane or a replay may still hold changes from when it had.
 */
export async function withLookup(
  { connectors, store }: PumpEnvironment,
  spec: ListenerPumpSpec,
  destination: Destination,
  { signal, report }: EndContext,
): Promise<Destination> {
  try {
    const sync = spec.sync.lookup ? await withSecrets(store, spec.sync) : spec.sync;
    const config = joinConfigOf(connectors, sync);
    const lookup = sync.lookup
      ? await findLookup(connectors, sync.lookup).open({
          connection: await store.connectionAttributes(sync.lookup.connectionId),
          connectionId: sync.lookup.connectionId,
          lookup: sync.lookup.request,
          signal,
          warn: (warning) => report({ warnings: { lookup: warning } }),
        })
      : undefined;
    const keepsChunksWhole = spec.kind === 'direct' && sync.rules.mode !== 'mirror' && sync.rules.mode !== 'enrich';
    return new LookupWriter(destination, { config, lookup, signal, keepsChunksWhole });
  } catch (error) {
    await destination.close();
    throw error;
  }
}
