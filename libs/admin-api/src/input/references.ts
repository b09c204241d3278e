import type { Catalog, StoredConnection } from '@millrace/config-store';
import type { Json } from '@millrace/contracts';
import { type Faults, listOf, suggest } from './faults';
import { byName } from './row-index';
import { sameIgnoringCase } from './spelling';

// Each gives what a field refers to, or adds a fault.

export function findType<Connector extends { readonly type: string; readonly aliases?: readonly string[] }>(
  connectors: readonly Connector[],
  given: Json | undefined,
  path: string,
  faults: Faults,
): Connector | undefined {
  const found = connectors.find(({ type, aliases = [] }) =>
    [type, ...aliases].some((name) => sameIgnoringCase(name, given)),
  );
  if (found) return found;
  const types = connectors.map(({ type }) => type);
  const fix = (typeof given === 'string' && suggest(given, types)) || `Use ${listOf(types)}.`;
  faults.add(path, given === undefined ? 'is required' : `must be ${listOf(types)}`, fix);
  return undefined;
}

export function findNamed<Row extends { readonly name: string | null }>(
  kind: 'connection' | 'sync' | 'topic',
  rows: readonly Row[],
  given: Json | undefined,
  path: string,
  faults: Faults,
): Row | undefined {
  if (typeof given !== 'string') {
    faults.add(path, given === undefined ? 'is required' : 'must be a string', `Give the name of a ${kind}.`);
    return undefined;
  }
  const found = byName(rows, given);
  if (!found) faults.addMissing(path, kind, given, () => rows.flatMap(({ name }) => name ?? []));
  return found;
}

export function findConnection(
  { connections }: Catalog,
  types: string | readonly string[] | undefined,
  given: Json | undefined,
  path: string,
  faults: Faults,
): StoredConnection | undefined {
  const connection = findNamed('connection', connections, given, path, faults);
  const allowed = types === undefined ? undefined : [types].flat();
  if (connection && allowed?.includes(connection.type) === false) {
    faults.add(path, `names a ${connection.type} connection`, `Name a ${allowed.join(' or ')} connection.`);
  }
  return connection;
}
