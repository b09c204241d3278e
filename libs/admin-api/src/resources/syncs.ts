import { type Catalog, type Selection, type StoredSync, syncBody } from '@millrace/config-store';
import {
  defaultTriggers,
  findConnector,
  hasRole,
  isObject,
  type JsonObject,
  type SyncConfig,
  takeKey,
} from '@millrace/contracts';
import type { Caller } from '../caller';
import { HOMES_BEYOND_SYNC, SyncBody } from '../input/bodies';
import { readEnvelope } from '../input/envelope';
import type { Faults } from '../input/faults';
import { withGuesses } from '../input/guesses';
import { readLookup } from '../input/lookup-input';
import { findConnection, findType } from '../input/references';
import { byName } from '../input/row-index';
import { asEventRules, readRules } from '../input/shaping-input';
import { readSyncPart, type SyncPart } from '../input/sync-part';
import { replacing, Resource } from './resource';

type Target = Pick<SyncConfig, 'destinationType' | 'connectionId'> & SyncPart;

export class Syncs extends Resource<SyncConfig> {
  protected readonly kind = 'sync';

  protected select(selection: Selection): Promise<SyncConfig[]> {
    return this.store.syncs(selection);
  }

  protected rowsOf({ syncs }: Catalog): readonly SyncConfig[] {
    return syncs;
  }

  protected readonly bodyOf = syncBody;

  protected withBody(catalog: Catalog, name: string, body: JsonObject, faults: Faults, caller: Caller): Catalog {
    const stored = byName(catalog.syncs, name);
    return { ...catalog, syncs: replacing(catalog.syncs, stored, this.read(catalog, name, body, faults, caller)) };
  }

  read(catalog: Catalog, name: string, body: JsonObject, faults: Faults, caller: Caller): StoredSync {
    const { connectors } = this.options;
    const stored = byName(catalog.syncs, name);
    const envelope = readEnvelope(SyncBody, body, faults, { readOnly: ['name'], homes: HOMES_BEYOND_SYNC });
    const { sweep = false, triggers = defaultTriggers(envelope.mode), paused = false } = envelope;
    const target = envelope.destination && this.readDestination(catalog, envelope.destination, stored, caller, faults);
    if (envelope.lookup !== undefined && !isObject(envelope.lookup)) faults.add('lookup', 'must be an object');
    const asked = isObject(envelope.lookup)
      ? readLookup(catalog, connectors, { given: envelope.lookup, stored, caller }, faults)
      : undefined;
    const takesEvents =
      target && findConnector(connectors.destinations, target.destinationType).eventTermsOf !== undefined;
    const given = readRules(envelope, faults);
    const rules = takesEvents ? asEventRules(given, body, target.destinationType, faults) : given;
    if (asked?.lookup.rules.onDelete === 'call' && (rules.mode === 'mirror' || rules.mode === 'enrich'))
      faults.add(
        'lookup.onDelete',
        `cannot be call under ${rules.mode}, where a delete writes no row`,
        'Leave it out.',
      );
    faults.throwIfAny();

    const { destinationType, connectionId, visible: destination, whole } = target as Target;
    const hasSecrets = [target, asked].some((part) => part?.hasSecrets);
    const sync = {
      ...{ name, destinationType, connectionId, destination, sweep, triggers, rules, paused, revision: 0 },
      lookup: asked?.lookup ?? null,
      hasSecrets,
      ...(hasSecrets && { secrets: { destination: whole, ...(asked && { lookup: asked.whole }) } }),
    };
    const sent = [target, asked].flatMap((part) => part?.sent ?? []);
    return stored?.secrets && !hasRole(caller, 'admin') ? withGuesses(sync, sent) : sync;
  }

  protected without(catalog: Catalog, sync: SyncConfig): Catalog {
    this.refuseIfUsed(sync, { listener: catalog.listeners.filter(({ syncName }) => syncName === sync.name) });
    return { ...catalog, syncs: replacing(catalog.syncs, sync) };
  }

  private readDestination(
    catalog: Catalog,
    given: JsonObject,
    sync: StoredSync | undefined,
    caller: Caller,
    faults: Faults,
  ): Target | undefined {
    const [typeName, typeless] = takeKey(given, 'type');
    const [connectionName, config] = takeKey(typeless, 'connection');
    const connector = findType(this.options.connectors.destinations, typeName, 'destination.type', faults);
    const connectionId = byName(catalog.connections, connectionName)?.id;
    const stored =
      sync && sync.destinationType === connector?.type
        ? { connectionId: sync.connectionId, config: sync.secrets?.destination ?? sync.destination }
        : undefined;
    const input = { config, connectionId, stored, caller, path: 'destination', otherKeys: ['type', 'connection'] };
    const part = connector && readSyncPart(connector, input, faults);
    const connection = findConnection(
      catalog,
      connector?.connectionType,
      connectionName,
      'destination.connection',
      faults,
    );
    return part && connection && { ...part, destinationType: connector.type, connectionId: connection.id };
  }
}
