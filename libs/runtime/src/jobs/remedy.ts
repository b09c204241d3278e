import { hash } from 'node:crypto';
import { keyOfUndecoded } from '@millrace/connector-kit';
import {
  BEFORE_ALL,
  dottedName,
  isSameTable,
  MillraceError,
  problemOf,
  tableNameOf,
  type Change,
  type CopyRequest,
  type HeldLetter,
  type Problem,
  type Row,
  type TableName,
  type TableShape,
} from '@millrace/contracts';
import { decodeChanges, encodeChanges } from '@millrace/frames';
import { keyOf } from '@millrace/values';
import type { ListenerTables } from './listener-tables';

type KeysRequest = Extract<CopyRequest, { kind: 'keys' }>;

/** What replaying a dead letter takes. A mirror's row is read anew, so that an old change never beats a newer one. */
export type Remedy =
  | (KeysRequest & { readonly deletes: boolean })
  | { readonly kind: 'table'; readonly table: TableName; readonly change: Change }
  | { readonly kind: 'change'; readonly change: Change }
  | { readonly kind: 'event'; readonly letter: Change; readonly guarded: boolean }
  | { readonly kind: 'filtered out' }
  | { readonly kind: 'fails'; readonly problem: Problem };

const SEND_AGAIN =
  'Send it again at the source, or reset the listener to read again what the source retains. Then discard the dead letter.';

function tableOf({ table: old }: Change, tables: readonly TableShape[]): TableShape {
  const table = tables.find(({ id }) => id === old.id) ?? tables.find((other) => isSameTable(other, old));
  if (table) return table;
  throw new MillraceError('TABLE_MISSING', `The listener no longer has the table ${dottedName(old)}.`, {
    fix: 'Give the listener that table again, or discard the dead letter.',
  });
}

/** Its bytes are not decoded again: they may have been left out, and may be older than what has been written since. */
function remedyForUndecoded(change: Change, problem: Problem, { tables, shaper, listsRows }: ListenerTables): Remedy {
  const input = tableOf(change, tables);
  const [table, key] = [tableNameOf(input), keyOfUndecoded(change)];
  if (listsRows && key && shaper.takesBackfill(input)) return { kind: 'keys', table, keys: [key], deletes: false };
  if (listsRows && shaper.mirrors(input)) return { kind: 'table', table, change };
  return { kind: 'fails', problem: { ...problem, fix: `It cannot be replayed. ${SEND_AGAIN}` } };
}

function remedyFor(change: Change, { tables, shaper }: ListenerTables): Remedy {
  const input = tableOf(change, tables);
  const [table, { letters, config, mapping, filter }] = [tableNameOf(input), shaper.of(input)];
  // Under a filter, a row that is absent now may never have been sent, so only the letter itself can delete it.
  const readsAnew = config.eventTerms?.lastEventWins && filter?.kind !== 'event' && !(filter && change.op === 'delete');
  const current = readsAnew ? letters.sourceKeysOf(change) : null;
  if (current?.length) return { kind: 'keys', table, keys: current, deletes: false };
  if (config.rules.mode === 'append' || config.rules.mode === 'events') {
    const reshaped = letters.reshape(change);
    return reshaped ? { kind: 'change', change: reshaped } : { kind: 'filtered out' };
  }
  const deletes = change.op === 'delete';
  // The source's key does not say which row to take away from under a key of the sync's own.
  const strands =
    (deletes || (change.before !== null && shaper.mirrors(input))) &&
    mapping.keyInputs.some((column) => !input.key.includes(column));
  const keys = strands ? null : letters.sourceKeysOf(change);
  if (shaper.mirrors(input))
    return keys?.length ? { kind: 'keys', table, keys, deletes } : { kind: 'table', table, change };

  // Under an event filter, the row is asked for only in the place of an event that passes.
  if (filter?.kind === 'event' && change.table.unmapped && !letters.reshape(change)) return { kind: 'filtered out' };
  if (keys?.length) return { kind: 'keys', table, keys: keys.slice(-1), deletes, only: deletes ? 'absent' : 'present' };
  throw new MillraceError(
    'VALUES_MISSING',
    `The dead letter ${strands ? "is of a delete under the sync's own key" : "lacks the source's key"}, so nothing can show that it would not overwrite a newer row.`,
    {
      fix: `${strands ? 'Delete the row at the destination' : 'Make the change again at the source'}, and discard the dead letter.`,
    },
  );
}

/** For a source that lists no rows. Null if the stored change will do, which outlasts the source's retention. */
function remedyByRereading(letter: Change, { tables, shaper }: ListenerTables): Remedy | null {
  const { rules, eventTerms } = shaper.of(tableOf(letter, tables)).config;
  const guarded = eventTerms ? eventTerms.lastEventWins : rules.mode !== 'append';
  return guarded || letter.table.undecoded ? { kind: 'event', letter, guarded } : null;
}

export function remedyOf({ change, problem }: HeldLetter, tables: ListenerTables): Remedy {
  try {
    // A Buffer arrives from another thread as a plain Uint8Array.
    const [letter] = decodeChanges(Buffer.from(change)).changes;
    const reread = !tables.listsRows && tables.rereads && remedyByRereading(letter, tables);
    if (reread) return reread;
    const remedy = letter.table.undecoded ? remedyForUndecoded(letter, problem, tables) : remedyFor(letter, tables);
    if (tables.listsRows || (remedy.kind !== 'keys' && remedy.kind !== 'table')) return remedy;
    const message = 'Its source cannot read a row anew, so nothing can show that it would not overwrite a newer one.';
    throw new MillraceError('VALUES_MISSING', message, { fix: SEND_AGAIN });
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    return { kind: 'fails', problem: problemOf(error) };
  }
}

/** The rows that it concerns. A letter that its replay gives rise to concerns one of them again. */
export function rowsOf(remedy: Remedy): string[] {
  switch (remedy.kind) {
    case 'keys':
      return remedy.keys.map((key) => JSON.stringify([remedy.table, key]));
    case 'table': {
      const { table, before, after } = remedy.change;
      const row = (after ?? before) as Row;
      return [JSON.stringify([remedy.table, table.key.length > 0 ? keyOf(row, table.key) : hash('sha256', row)])];
    }
    case 'change': {
      const { table, before, after } = remedy.change;
      return [JSON.stringify([tableNameOf(table), ...[before, after].map((row) => row && hash('sha256', row))])];
    }
    case 'event':
      return [JSON.stringify(['event', remedy.letter.transaction.id])];
    default:
      return [];
  }
}

export function isDelete(remedy: Remedy): boolean {
  return remedy.kind === 'keys' ? remedy.deletes : remedy.kind === 'table' && remedy.change.op === 'delete';
}

const encoded = (changes: readonly Change[]): string =>
  encodeChanges({ after: BEFORE_ALL, through: BEFORE_ALL, changes }).toString('base64');

export function requestsFor(remedies: readonly Remedy[]): CopyRequest[] {
  const tables = new Map<string, TableName>();
  const keyed = new Map<string, { request: KeysRequest; keys: Map<string, readonly string[]> }>();
  const changes: Change[] = [];
  for (const remedy of remedies) {
    if (remedy.kind === 'table') tables.set(JSON.stringify(remedy.table), remedy.table);
    if (remedy.kind === 'change') changes.push(remedy.change);
    if (remedy.kind !== 'keys') continue;
    const name = JSON.stringify([remedy.table, remedy.only]);
    const group = keyed.get(name) ?? { request: remedy, keys: new Map<string, readonly string[]>() };
    keyed.set(name, group);
    for (const key of remedy.keys) group.keys.set(JSON.stringify(key), key);
  }

  const requests: CopyRequest[] = [...keyed.values()]
    .filter(({ request }) => !tables.has(JSON.stringify(request.table)))
    .map(({ request: { kind, table, only }, keys }) => ({ kind, table, only, keys: [...keys.values()] }));
  if (tables.size > 0) requests.push({ kind: 'tables', tables: [...tables.values()] });
  if (changes.length > 0) requests.push({ kind: 'changes', changes: encoded(changes) });
  const events = remedies.filter((remedy) => remedy.kind === 'event');
  if (events.length > 0)
    requests.push({ kind: 'events', letters: encoded(events.map(({ letter }) => letter)), guarded: events[0].guarded });
  return requests;
}
