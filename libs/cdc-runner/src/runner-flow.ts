import { batchOf, defineDestination, EventReader, type ChangeBatch } from '@millrace/connector-kit';
import {
  DEFAULT_HEARTBEAT_INTERVAL_MS,
  DEFAULT_RULES,
  type DestinationConnector,
  type ListenerConfig,
  type RuntimeStore,
  type SyncConfig,
} from '@millrace/contracts';
import type { RuntimeOptions } from '@millrace/runtime';
import type { RunnerState } from './runner-state';
import type { Setup } from './setup';

// To the engine, a runner is one direct listener whose destination is the handler.

const HANDLER = 'handler';
export const RETRY_CAP_MS = 30_000;
export const SOURCE_CONNECTION = 'source';

export const HANDLER_SYNC: SyncConfig = {
  name: HANDLER,
  destinationType: HANDLER,
  connectionId: HANDLER,
  destination: {},
  sweep: false,
  triggers: 'skip',
  rules: { ...DEFAULT_RULES, mode: 'events' },
  paused: false,
  revision: 0,
};

export function listenerOf({ name, source, topic, autoOffsetReset }: Setup, state: RunnerState): ListenerConfig {
  const { listenerId: id, generation, generationCause } = state;
  return {
    id,
    name,
    generation,
    generationCause,
    revision: generation,
    sourceType: source.type,
    connectionId: SOURCE_CONNECTION,
    topic,
    constants: {},
    syncName: HANDLER,
    status: 'Enabled',
    active: true,
    started: true,
    problem: null,
    autoOffsetReset,
    route: 'direct',
    heartbeatIntervalMs: DEFAULT_HEARTBEAT_INTERVAL_MS,
    captureId: null,
    topicId: null,
    ordering: null,
    layout: null,
  };
}

/** Each call of `read` gives a new batch, so that a retry sees nothing that the handler did to the last one. */
type Handle = (read: () => ChangeBatch, signal: AbortSignal) => Promise<void>;

/** It has no deadline: only the program knows how long its handler may take. */
function destinationOf(handle: Handle): DestinationConnector {
  const connect = (): Promise<never> => Promise.reject(new Error('A handler has no connection.'));
  return {
    ...defineDestination({ type: HANDLER, connectionType: HANDLER, schema: {}, connect }),
    open({ writer, signal }) {
      const reader = new EventReader(writer, true);
      return Promise.resolve({
        write: ({ changes }) => handle(() => batchOf(changes, reader), signal),
        close: () => Promise.resolve(),
      });
    },
  };
}

export function runtimeOf({ connectors, logger }: Setup, store: RuntimeStore, handle: Handle): RuntimeOptions {
  return {
    store,
    logger,
    connectors: { ...connectors, destinations: [destinationOf(handle)] },
    namespace: 'millrace_runner',
    topology: 'standalone',
    accepts: ['direct'],
    retryCapMs: RETRY_CAP_MS,
  };
}
