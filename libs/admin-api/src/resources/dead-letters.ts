import type { DeadLetter } from '@millrace/api-client';
import type { StoredDeadLetter } from '@millrace/config-store';
import { valuesOf } from '@millrace/connector-kit';
import { dottedName, someOf, type ListenerConfig, MillraceError } from '@millrace/contracts';
import { decodeChanges } from '@millrace/frames';
import { type Caller, seesValues } from '../caller';
import { quotable } from '../input/faults';
import type { AdminApiOptions } from '../options';
import { Jobs } from './jobs';
import { loadListener, requireGoing } from './listener-pump';
import { type Page, type PageRequest, readPage, SERIAL_KEYS } from './page';

/** Shared evenly among a page's rows, so a smaller page shows larger rows. */
const MAX_PAGE_BYTES = 16 * 1024 * 1024;
const MAX_IDS_NAMED = 20;

export class DeadLetters {
  constructor(private readonly options: AdminApiOptions) {}

  async list(name: string, request: PageRequest, caller: Caller): Promise<Page<DeadLetter>> {
    const { id } = await loadListener(this.options, name);
    const maxChangeBytes = seesValues(caller) ? Math.floor(MAX_PAGE_BYTES / request.limit) : 0;
    const { items, next } = await readPage<StoredDeadLetter>(request, {
      keys: SERIAL_KEYS,
      keyOf: ({ id }) => id,
      read: (after = '0', limit) => this.options.store.admin.deadLetters(id, { after, limit, maxChangeBytes }),
    });
    return { items: items.map(seesValues(caller) ? present : withoutValues), next };
  }

  /** `ids` null: all. */
  async replay(name: string, ids: readonly string[] | null, caller: Caller): Promise<object> {
    const listener = requireGoing(await loadListener(this.options, name));
    const { count, newest } = await this.find(listener, ids);
    const order = { kind: 'replay', letters: { ids, upTo: newest }, count } as const;
    return new Jobs(this.options).start(listener, order, { letters: count }, caller);
  }

  async discard(name: string, ids: readonly string[] | null, caller: Caller): Promise<object> {
    const listener = await loadListener(this.options, name);
    await this.find(listener, ids);
    return { discarded: await this.options.store.jobAdmin.discardLetters(listener, ids, caller.name) };
  }

  private async find(
    { id, name }: ListenerConfig,
    ids: readonly string[] | null,
  ): Promise<{ count: number; newest: string }> {
    const wellFormed = ids && ids.filter((letter) => SERIAL_KEYS.test(letter));
    const { found, ...counts } = await this.options.store.jobAdmin.countLetters(id, wellFormed);
    const existing = new Set(found);
    const missing = ids?.filter((letter) => !existing.has(letter)) ?? [];
    if (missing.length === 0) return counts;
    const named = someOf(missing.map(quotable), MAX_IDS_NAMED);
    throw new MillraceError('NOT_FOUND', `The listener "${name}" has no dead letter ${named}.`, {
      fix: 'List its dead letters again: one that was replayed or discarded is gone.',
    });
  }
}

/** A problem's own words may quote the row. */
function withoutValues(letter: StoredDeadLetter): DeadLetter {
  const { fix } = new MillraceError(letter.problem.code, '');
  return { ...present({ ...letter, change: null }), reason: null, fix };
}

function present({
  id,
  generation,
  position,
  op,
  table,
  problem,
  savedAt,
  bytes,
  change,
}: StoredDeadLetter): DeadLetter {
  const [decoded] = change ? decodeChanges(change).changes : [];
  return {
    id,
    generation,
    position,
    op,
    table: dottedName(table),
    code: problem.code,
    reason: problem.message,
    fix: problem.fix,
    savedAt: savedAt.toISOString(),
    bytes,
    row: decoded ? valuesOf(decoded.table, decoded.after ?? decoded.before) : null,
    before: decoded?.after ? valuesOf(decoded.table, decoded.before) : null,
  };
}
