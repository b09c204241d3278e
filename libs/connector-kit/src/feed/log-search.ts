import type { Json } from '@millrace/contracts';
import { keyOf } from '@millrace/values';
import type { FeedBatch, FeedEvent, FeedRow, RowEvent } from '../source-definition';
import { rowOfKey } from './feed-rows';
import type { FeedSession } from './feed-session';
import { FeedStream } from './feed-stream';
import { RowEncoder } from './row-encoder';

/** The listener's own events wait no longer than this for a step. */
const STEP_MS = 100;

export interface Finding {
  readonly event: FeedEvent;
  /** The keys of the rows that it changes. */
  readonly keys: readonly string[];
  readonly subject: string;
  isOvertaken: boolean;
  /** The id of a newer event that cannot be decoded now, and may have changed its row when it could. */
  doubtedFor?: string;
}

type Events = Pick<FeedBatch<Json>, 'events' | 'subjectOf'>;

export interface SearchOptions {
  readonly ids: ReadonlySet<string>;
  /** Whether to look for newer events of the same rows, too. */
  readonly guarded: boolean;
  /** A connection beside the listener's. */
  readonly open: () => Promise<FeedSession>;
  /** How far the listener has read by now. */
  readonly sentUpTo: () => Json;
}

const isOfRows = (event: FeedEvent): event is RowEvent => event.op !== 'undecodable' && event.op !== 'replaced';
const timeOf = (event: FeedEvent): number => (event.op === 'replaced' ? NaN : (event.atMs ?? NaN));

function indexed(
  findings: readonly Finding[],
  namesOf: (finding: Finding) => readonly string[],
): Map<string, Finding[]> {
  const index = new Map<string, Finding[]>();
  for (const finding of findings)
    for (const name of namesOf(finding)) index.set(name, [...(index.get(name) ?? []), finding]);
  return index;
}

/** A row may be a small part of a large buffer, which it would keep alive. */
function detached(event: FeedEvent): FeedEvent {
  const copyOf = (row: FeedRow | undefined): FeedRow | undefined => (Buffer.isBuffer(row) ? Buffer.from(row) : row);
  if (event.op === 'undecodable') return { ...event, raw: Buffer.from(event.raw) };
  return isOfRows(event) ? { ...event, before: copyOf(event.before), after: copyOf(event.after) } : event;
}

/** Finds events in what a feed retains, in short steps. What it finds holds until the listener sends another event. */
export class LogSearch {
  private readonly found = new Map<string, Finding>();
  private readonly encoder = new RowEncoder();

  constructor(private readonly options: SearchOptions) {}

  async *steps(): AsyncGenerator<void, ReadonlyMap<string, Finding>> {
    const { found } = this;
    const { ids, guarded } = this.options;
    for await (const [{ events, subjectOf }, session] of this.pass()) {
      for (const event of events.filter(({ id }) => ids.has(id))) {
        const [keys, subject] = [this.keysOf(event, session), subjectOf?.(event) ?? ''];
        found.set(event.id, { event: detached(event), keys, subject, isOvertaken: false });
      }
      if (found.size === ids.size) break;
      yield;
    }
    if (guarded) yield* this.findNewer([...found.values()].filter(({ keys }) => keys.length > 0));
    return found;
  }

  /** From the start again, since another partition's newer event may be read before the one that it overtook. */
  private async *findNewer(findings: readonly Finding[]): AsyncGenerator<void> {
    if (findings.length === 0) return;
    const [byKey, bySubject] = [indexed(findings, ({ keys }) => keys), indexed(findings, ({ subject }) => [subject])];
    const passed = new Set<Finding>();
    const isNewer = (event: FeedEvent, finding: Finding): boolean =>
      passed.has(finding) || timeOf(event) > timeOf(finding.event);
    for await (const [{ events, subjectOf }, session, isLast] of this.pass()) {
      for (const event of events) {
        // One that is a dead letter itself has changed no row.
        if (event.op === 'undecodable' && !this.options.ids.has(event.id)) {
          const { shape } = session;
          const suspects = event.key
            ? byKey.get(keyOf(rowOfKey(shape, event.key), shape.key))
            : bySubject.get(subjectOf?.(event) ?? '');
          for (const finding of suspects ?? []) if (isNewer(event, finding)) finding.doubtedFor ??= event.id;
        }
        const isOfAll = event.op === 'truncate' || event.op === 'replaced';
        for (const finding of isOfAll ? findings : this.keysOf(event, session).flatMap((key) => byKey.get(key) ?? [])) {
          if (event.id === finding.event.id) passed.add(finding);
          else finding.isOvertaken ||= isNewer(event, finding);
        }
      }
      if (!isLast) yield;
    }
    // What followed one that has expired meanwhile may have expired too.
    for (const finding of findings) if (!passed.has(finding)) this.found.delete(finding.event.id);
  }

  /** From the oldest event that is retained to the last that the listener has sent. */
  private async *pass(): AsyncGenerator<[batch: Events, session: FeedSession, isLast: boolean]> {
    const session = await this.options.open();
    let stream: FeedStream | undefined;
    try {
      stream = new FeedStream(session, await session.ask((feed) => feed.earliest?.() as Promise<Json>));
      for (let isLast = false; !isLast;) {
        const batch = await stream.take(STEP_MS);
        isLast = !!batch && session.feed.reaches?.(batch.cursor, this.options.sentUpTo()) === true;
        yield [batch ?? { events: [] }, session, isLast];
      }
    } finally {
      stream?.stop();
      await session.close();
    }
  }

  private keysOf(event: FeedEvent, session: FeedSession): string[] {
    if (!isOfRows(event)) return [];
    const table = session.shapeOf(event.shape);
    const rows = table.key.length > 0 ? [event.before, event.after] : [];
    return [...new Set(rows.flatMap((row) => (row ? keyOf(this.encoder.encode(row, table), table.key) : [])))];
  }
}
