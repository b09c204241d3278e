import { CONFIG_MAPS, type ConfigMap, isObject, type Json, type JsonObject } from '@millrace/contracts';
import { BooleanField, readEnvelope, SchemaField, TextField } from '../input/envelope';
import { Faults } from '../input/faults';
import { refuseHazards } from '../input/hazards';
import { respellKeys } from '../input/spelling';

export const MAX_ENTRIES = 10_000;

export class ConfigPlanBody {
  @SchemaField(
    {
      type: 'object',
      description: 'The maps connections, topics, syncs and listeners, as GET /v1/config/schema describes them.',
    },
    { required: true },
  )
  config?: Json;

  @BooleanField('Deletes whatever the config lacks. Default: false.')
  prune?: boolean;

  @BooleanField('Restarts no listener that was disabled, and no sync that was paused. Default: false.')
  keepStopped?: boolean;
}

export class ConfigApplyBody extends ConfigPlanBody {
  @TextField("A plan's fingerprint. The request is then refused if it would do anything but that plan.")
  fingerprint?: string;
}

export interface ConfigRequest {
  readonly maps: Readonly<Record<ConfigMap, ReadonlyMap<string, Json | undefined>>>;
  readonly prune: boolean;
  readonly keepStopped: boolean;
  readonly fingerprint?: string;
}

/** Reads down to the names. What is under each is read later, against the store. */
export function readConfigRequest(type: typeof ConfigPlanBody, { config, ...rest }: JsonObject): ConfigRequest {
  refuseHazards(rest);
  const faults = new Faults();
  const {
    prune = false,
    keepStopped = false,
    fingerprint,
  } = readEnvelope<ConfigApplyBody>(type, { ...rest, config: {} }, faults);
  if (!isObject(config)) faults.add('config', 'must be an object', `Give it any of ${CONFIG_MAPS.join(', ')}.`);
  const given = respellKeys(isObject(config) ? config : {}, CONFIG_MAPS, '', faults);
  for (const key of Object.keys(given))
    if (!CONFIG_MAPS.includes(key as ConfigMap)) faults.addUnknownKey('', key, CONFIG_MAPS);

  const read = (map: ConfigMap): Map<string, Json | undefined> => {
    const entries = given[map] ?? {};
    if (!isObject(entries)) {
      faults.add(map, 'must be a map from names to bodies', 'Put each body under its name, and not in a list.');
      return new Map();
    }
    if (Object.keys(entries).length > MAX_ENTRIES)
      faults.add(map, `has more than ${MAX_ENTRIES} entries`, 'Apply them in parts, without pruning.');
    return new Map(Object.entries(entries));
  };
  const maps = Object.fromEntries(CONFIG_MAPS.map((map) => [map, read(map)])) as Record<
    ConfigMap,
    ReturnType<typeof read>
  >;
  faults.throwIfAny();
  return { maps, prune, keepStopped, fingerprint };
}
