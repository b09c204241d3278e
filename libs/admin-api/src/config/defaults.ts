import { isDeepStrictEqual } from 'node:util';
import {
  DEFAULT_HEARTBEAT_INTERVAL_MS,
  DEFAULT_RULES,
  defaultTriggers,
  type JsonObject,
  type Topology,
} from '@millrace/contracts';
import { defaultRoute } from '../resources/listener-input';
import type { Entry } from './entries';

function defaultsOf({ resource, body }: Entry, topology: Topology): JsonObject {
  if (resource === 'sync')
    return {
      ...DEFAULT_RULES,
      onSchemaChange: 'evolve',
      paused: false,
      sweep: false,
      triggers: defaultTriggers(body.mode),
    };
  if (resource !== 'listener') return {};
  const heartbeat = { intervalMs: DEFAULT_HEARTBEAT_INTERVAL_MS };
  return { constants: {}, active: true, route: defaultRoute(topology), heartbeat };
}

/** The body as a person would write it. */
export function withoutDefaults(entry: Entry, topology: Topology): JsonObject {
  const defaults = defaultsOf(entry, topology);
  const fields = Object.entries(JSON.parse(JSON.stringify(entry.body)) as JsonObject);
  return Object.fromEntries(fields.filter(([key, value]) => !isDeepStrictEqual(value, defaults[key])));
}
