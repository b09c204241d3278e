import {
  Faults,
  findType,
  problemUnder,
  readChoice,
  readConnectorConfig,
  readSelection,
  respell,
  validate,
} from '@millrace/admin-api/input';
import { builtInConnectors } from '@millrace/built-in-connectors';
import {
  isObject,
  MillraceError,
  findConnector,
  takeKey,
  type AutoOffsetReset,
  type Connectors,
  type JsonObject,
  type Logger,
  type SourceConnector,
} from '@millrace/contracts';
import { withApps } from '@millrace/runtime';
import { forProgram } from './for-program';
import { FolderKeeper } from './keepers/folder-keeper';
import type { Keeper } from './keepers/keeper';
import { PostgresKeeper } from './keepers/postgres-keeper';
import type { RunnerAddress } from './options';

const NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;
const RESETS = ['Earliest', 'Latest', 'None'];
const KEYS = 'name source app connection topic handler autoOffsetReset state retries onDeadLetter logger signal';

/** A runner's options, read as the API reads a listener. */
export interface Setup {
  readonly name: string;
  readonly connectors: Connectors;
  readonly source: SourceConnector;
  readonly connection: JsonObject;
  readonly topic: JsonObject;
  readonly autoOffsetReset: AutoOffsetReset | null;
  readonly logger: Logger;
  /** Null while another instance has it. */
  readonly takeKeeper: () => Promise<Keeper | null>;
}

function warningsOnly(name: string): Logger {
  const print = ({ fix = '' }: { fix?: string }, message: string): void =>
    console.error(`millrace runner ${name}: ${message} ${fix}`.trim());
  return { debug: () => undefined, info: () => undefined, warn: print, error: print };
}

function checkOwnOptions(options: RunnerAddress, isToRun: boolean, faults: Faults): void {
  const { name, connection, topic, handler, onDeadLetter, state, retries = 0, autoOffsetReset = 'None' } = options;
  const known = KEYS.split(' ');
  for (const key of Object.keys(options)) if (!known.includes(key)) faults.addUnknownKey('', key, known);
  if (typeof name !== 'string' || !NAME.test(name))
    faults.add('name', 'must be 1 to 40 lower-case letters, digits, hyphens and underscores');
  if (!isObject(connection)) faults.add('connection', 'must be an object, such as {url: "postgres://..."}');
  if (isToRun && !isObject(topic)) faults.add('topic', 'must be an object, such as {table: "public.orders"}');
  if (isToRun && typeof handler !== 'function') faults.add('handler', 'must be a function');
  if (onDeadLetter && typeof onDeadLetter !== 'function') faults.add('onDeadLetter', 'must be a function');
  if (!(retries >= 0)) faults.add('retries', 'must be a number from 0, or Infinity');
  if (!RESETS.includes(readChoice(autoOffsetReset, RESETS)))
    faults.add('autoOffsetReset', `must be one of: ${RESETS.join(', ')}`);
  if (state !== undefined && (typeof state !== 'string' || !state || /^(?!postgres(ql)?:)\w+:\/\//.test(state)))
    faults.add('state', 'must be a postgres:// URL or the path of a folder');
}

function keeperFor({ name, state }: RunnerAddress, source: SourceConnector, own: JsonObject): Setup['takeKeeper'] {
  // A position that is kept beside its slot cannot be lost without it, and so leaves no slot behind to fill a disk.
  if (state === undefined && source.type === 'postgres-cdc') return () => PostgresKeeper.take(own, name);
  if (state?.includes('://')) return () => PostgresKeeper.take({ url: state }, name);
  return () => FolderKeeper.take(state ?? '.millrace/runners', name);
}

async function read(options: RunnerAddress, isToRun: boolean): Promise<Setup> {
  const faults = new Faults();
  checkOwnOptions(options, isToRun, faults);
  const connectors = await withApps(builtInConnectors, options.app ? [options.app] : []);
  const source = findType(connectors.sources, options.source ?? 'postgres-cdc', 'source', faults) as SourceConnector;
  faults.throwIfAny();

  const typed = { topic: options.topic ?? {}, attributes: options.connection };
  const own = source.translate?.(typed) ?? typed;
  const topic = isToRun ? readSelection(readConnectorConfig(source, own.topic, 'topic', faults), faults) : {};
  const types = source.connectionTypes.map((type) => findConnector(connectors.connections, type));
  const [typeName = types[0].type, given] = takeKey(own.attributes, 'type');
  const type = findType(types, typeName, 'connection.type', faults) ?? types[0];
  const spelled = Object.entries(respell(type.schema, given, 'connection', faults, ['type']));
  const connection = Object.fromEntries(spelled.filter(([, value]) => value !== null));
  validate(type.schema, connection, 'connection', faults);
  if (JSON.stringify(connection).includes('{"secretRef":'))
    faults.add('connection', 'has a secretRef, which a runner does not read', 'Give the secret itself.');
  faults.throwIfAny();
  try {
    await type.validate(connection);
  } catch (error) {
    throw MillraceError.from(problemUnder('connection', error));
  }

  const { name, autoOffsetReset, logger = warningsOnly(name) } = options;
  const reset = autoOffsetReset ? (readChoice(autoOffsetReset, RESETS) as AutoOffsetReset) : null;
  const takeKeeper = keeperFor(options, source, connection);
  return { name, connectors, source, connection, topic, autoOffsetReset: reset, logger, takeKeeper };
}

export function readSetup(options: RunnerAddress, isToRun: boolean): Promise<Setup> {
  return read(options ?? {}, isToRun).catch((error: unknown) => Promise.reject(forProgram(error)));
}
