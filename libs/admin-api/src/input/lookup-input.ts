import { type Catalog, isSecretRef, type StoredSync } from '@millrace/config-store';
import { type Connectors, isObject, type JsonObject, type LookupConfig, takeKey } from '@millrace/contracts';
import type { Caller } from '../caller';
import { respell, validate } from './connector-schema';
import { type Faults, listOf } from './faults';
import { findNamed } from './references';
import { sameIgnoringCase } from './spelling';
import { readSyncPart, type SyncPart } from './sync-part';

const PATH = 'lookup';

/** What every lookup takes, beside the fields of its connector. */
export const LOOKUP_RULES_SCHEMA = {
  type: 'object',
  properties: {
    onNoRecord: {
      enum: ['null', 'skip', 'fail'],
      description: "null writes the row with NULL in the lookup's columns. Default: null, or skip under enrich.",
    },
    onManyRecords: {
      enum: ['all', 'first', 'fail'],
      description: "Default: all, or fail where the sync's key cannot tell the records apart.",
    },
    onDelete: { enum: ['skip', 'call'], description: 'Whether a delete is looked up too. Default: skip.' },
  },
};
const RULES = Object.keys(LOOKUP_RULES_SCHEMA.properties);

interface LookupInput {
  readonly given: JsonObject;
  readonly stored: StoredSync | undefined;
  readonly caller: Caller;
}

/** Their files are read only once the sync has a listener. */
function withoutSecretRefs(config: JsonObject): JsonObject {
  const entries = Object.entries(config).filter(([, value]) => !isSecretRef(value));
  return Object.fromEntries(entries.map(([key, value]) => [key, isObject(value) ? withoutSecretRefs(value) : value]));
}

export function readLookup(
  { connections }: Catalog,
  { lookups = [] }: Connectors,
  { given, stored, caller }: LookupInput,
  faults: Faults,
): (SyncPart & { readonly lookup: LookupConfig }) | undefined {
  const [connectionName, rest] = takeKey(given, 'connection');
  const isRule = (key: string): boolean => RULES.some((rule) => sameIgnoringCase(rule, key));
  const [ruled, config] = [true, false].map((wanted) =>
    Object.fromEntries(Object.entries(rest).filter(([key]) => isRule(key) === wanted)),
  );
  const rules = respell(LOOKUP_RULES_SCHEMA, ruled, PATH, faults);
  validate(LOOKUP_RULES_SCHEMA, rules, PATH, faults);

  const connection = findNamed('connection', connections, connectionName, `${PATH}.connection`, faults);
  const connector = lookups.find(({ connectionType }) => connectionType === connection?.type);
  if (connection && !connector) {
    const fix = `Name a connection whose type is ${listOf(lookups.map(({ connectionType }) => connectionType))}.`;
    faults.add(`${PATH}.connection`, `names a ${connection.type} connection, which answers no lookups`, fix);
  }
  if (!connection || !connector) return undefined;

  const { id: connectionId, type: connectionType } = connection;
  const earlier = stored?.lookup?.connectionType === connectionType ? stored.lookup : undefined;
  const identify = (request: JsonObject): unknown => [
    connector.columnsOf(request),
    connector.check(withoutSecretRefs(request)),
  ];
  const input = {
    config,
    connectionId,
    path: PATH,
    otherKeys: ['connection', ...RULES],
    stored: earlier && { connectionId: earlier.connectionId, config: stored?.secrets?.lookup ?? earlier.request },
    caller,
  };
  const part = readSyncPart({ schema: connector.schema, identify }, input, faults);
  return { ...part, lookup: { connectionId, connectionType, rules, request: part.visible } };
}
