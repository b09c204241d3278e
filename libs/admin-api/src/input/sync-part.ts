import { isDeepStrictEqual } from 'node:util';
import { isSecretRef } from '@millrace/config-store';
import { type ConfigSchema, isObject, type Json, type JsonObject } from '@millrace/contracts';
import { type Caller, requireRole } from '../caller';
import { readConnectorConfig, type Schema } from './connector-schema';
import type { Faults } from './faults';
import { withNamedSecrets } from './secret-maps';
import { keepSecrets, plainAddressesOf, secretsOf, withoutSecrets } from './secrets';

/** A sync's `destination` or `lookup`, and the connection that it is for. */
interface Placed {
  readonly connectionId: string | undefined;
  readonly config: JsonObject;
}

export interface SyncPartInput extends Placed {
  readonly path: string;
  readonly otherKeys: readonly string[];
  /** With its secrets, if it is of the same connector. */
  readonly stored: Placed | undefined;
  readonly caller: Caller;
}

export interface SyncPart {
  readonly whole: JsonObject;
  readonly visible: JsonObject;
  readonly hasSecrets: boolean;
  /** The paths of the secrets that were given, and not merely kept. */
  readonly sent: readonly string[];
}

const CONNECTION = 'the connection';

function secretRefsIn(value: Json | undefined): string[] {
  if (isSecretRef(value)) return [value.secretRef];
  return isObject(value) ? Object.values(value).flatMap(secretRefsIn) : [];
}

/** To leave out a part that has required fields, such as `auth`, removes it with its secrets. */
function stillWanted({ properties = {} }: Schema, given: JsonObject, stored: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(stored).filter(([key]) => key in given || !properties[key]?.required));
}

/** An operator writes syncs, and must get no further by one than the connections that an admin has made. */
function requireAdminToReach(
  schema: Schema,
  whole: JsonObject,
  { stored, connectionId, caller, path }: SyncPartInput,
): void {
  const earlier = stored && stored.connectionId === connectionId ? stored.config : {};
  const known = plainAddressesOf(schema, earlier);
  if (plainAddressesOf(schema, whole).some((address, at) => address !== null && address !== known[at]))
    requireRole(caller, 'admin', "Giving a sync an address that is not its connection's", path);
  if (secretRefsIn(whole).some((name) => !secretRefsIn(earlier).includes(name)))
    requireRole(caller, 'admin', 'Giving a sync a secretRef', path);
}

/** Secrets that are left out are kept, as a connection's are, unless they would go to another connection. */
export function readSyncPart(
  connector: { readonly schema: ConfigSchema; identify(config: JsonObject): unknown },
  input: SyncPartInput,
  faults: Faults,
): SyncPart {
  const { config, connectionId, stored, path, otherKeys } = input;
  const shown = (all: JsonObject): JsonObject => withoutSecrets(withNamedSecrets(connector.schema, all), all);
  let sent: string[] = [];
  const whole = readConnectorConfig(connector, config, path, faults, otherKeys, (given) => {
    sent = secretsOf(given, shown(given), [path]).flatMap((each) =>
      (each.value ?? null) === null ? [] : each.path.join('.'),
    );
    const kept = stillWanted(connector.schema, given, stored?.config ?? {});
    const { properties } = withNamedSecrets(connector.schema, given, kept);
    const filled = keepSecrets(
      { properties: { ...properties, [CONNECTION]: { 'x-address': true } } },
      { ...given, [CONNECTION]: connectionId },
      { ...kept, [CONNECTION]: stored?.connectionId },
      path,
      faults,
    );
    return Object.fromEntries(Object.entries(filled).filter(([key]) => key !== CONNECTION));
  });
  requireAdminToReach(connector.schema, whole, input);
  const visible = shown(whole);
  return { whole, visible, sent, hasSecrets: !isDeepStrictEqual(whole, visible) || secretRefsIn(whole).length > 0 };
}
