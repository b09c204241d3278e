import {
  DEFAULT_RULES,
  MillraceError,
  describeProblem,
  messageOf,
  type Footprint,
  type Json,
  type JsonObject,
  type PumpContext,
  type SourceTableFacts,
  type TableName,
  type TableShape,
} from '@millrace/contracts';
import { withDeadline } from '@millrace/pipeline';
import { digestOf } from '@millrace/values';
import type { Feed, FeedShape, FeedTable, SourceDefinition } from '../source-definition';

/** For any one answer. A feed that is reading yields every second or so. */
const ANSWER_DEADLINE_MS = 300_000;
const CLOSE_DEADLINE_MS = 10_000;

export interface SessionOptions extends Pick<Footprint, 'connection' | 'rules'> {
  readonly topic: JsonObject;
  readonly signal: AbortSignal;
  readonly report?: PumpContext['report'];
}

const unavailable = (message: string, cause?: unknown): MillraceError =>
  new MillraceError('SOURCE_UNAVAILABLE', message, { cause });

const silent = (): MillraceError => unavailable('The source did not answer in time.');

/** A time that is up is an outage, be it the signal's, and so is an error without a code. */
function within<T>(work: () => Promise<T>, deadlineMs: number, signal?: AbortSignal): Promise<T> {
  const coded = (): Promise<T> =>
    Promise.resolve()
      .then(work)
      .catch((error: unknown) => {
        throw error instanceof MillraceError ? error : unavailable(messageOf(error), error);
      });
  return withDeadline(coded, deadlineMs, silent, signal).catch((error: Error) => {
    throw error.name === 'TimeoutError' ? silent() : error;
  });
}

const closeQuietly = (feed: Feed<Json>): Promise<void> =>
  within(() => feed.close(), CLOSE_DEADLINE_MS).catch(() => undefined);

/** Stands for a shape's names, types and key. */
export const columnsOf = ({ columns, key }: FeedShape): string =>
  digestOf([columns.map(({ name, type }) => [name, type]), key]);

/** One connection to a feed, with its table described. */
export class FeedSession {
  readonly shape: TableShape;
  private readonly shapes = new WeakMap<FeedShape, TableShape>();

  private constructor(
    readonly feed: Feed<Json>,
    readonly table: FeedTable,
    private readonly name: TableName,
    private readonly signal: AbortSignal,
    private readonly end: () => void,
  ) {
    this.shape = this.shapeOf(table.shape ?? { columns: [], key: [] });
  }

  static async open(definition: SourceDefinition, options: SessionOptions): Promise<FeedSession> {
    const { connection, topic, rules = DEFAULT_RULES, report } = options;
    options.signal.throwIfAborted();
    const ending = new AbortController();
    const { signal } = ending;
    const end = (): void => {
      options.signal.removeEventListener('abort', end);
      ending.abort(options.signal.reason);
    };
    options.signal.addEventListener('abort', end);
    const connecting = (async () =>
      definition.connect({
        connection,
        topic,
        sync: { mode: rules.mode, key: rules.key, mappings: rules.mappings },
        signal,
        warn: (subject, warning) =>
          report?.({
            warnings: { [subject]: warning && typeof warning === 'object' ? describeProblem(warning) : warning },
          }),
        expiresOn: (time) => report?.({ subscriptionExpiresOn: time?.toISOString() ?? null }),
      }))();
    try {
      const feed = await within(() => connecting, ANSWER_DEADLINE_MS, signal);
      const table = await within(() => feed.describe(), ANSWER_DEADLINE_MS, signal);
      report?.({ warnings: { source: table.warnings?.join(' ') || null } });
      return new FeedSession(feed, table, definition.tableOf(topic), signal, end);
    } catch (error) {
      end();
      // One that connects after it was given up is closed too.
      connecting.then(closeQuietly, () => undefined);
      throw error;
    }
  }

  /** None if its columns are not known yet. */
  get described(): TableShape[] {
    return this.table.shape ? [this.shape] : [];
  }

  get facts(): SourceTableFacts {
    const { shape, feed } = this;
    const { oldValuesFix, ops } = this.table;
    const lacks = {
      updates: ops?.includes('update') === false,
      deletes: ops?.includes('delete') === false,
      rows: !feed.rows,
      history: !feed.rows && !feed.earliest,
      rereading: !feed.earliest || !feed.reaches,
    };
    return {
      shape,
      uniqueKeys: shape.key.length > 0 ? [shape.key] : [],
      oldValuesFix,
      omitsLargeValues: false,
      lacks: (['updates', 'deletes', 'rows', 'history', 'rereading'] as const).filter((what) => lacks[what]),
    };
  }

  shapeOf(given: FeedShape | null | undefined): TableShape {
    if (!given) return this.shape;
    let shape = this.shapes.get(given);
    if (!shape) {
      const [{ schema, name }, { columns, key }] = [this.name, given];
      const id = digestOf([schema, name]);
      shape = { id, schema, name, columns, key, fromFeed: true, ...(!this.feed.rows && { unlisted: true }) };
      this.shapes.set(given, shape);
    }
    return shape;
  }

  /** Gives the work a deadline, and makes an error without a code an outage. */
  ask<T>(work: (feed: Feed<Json>) => Promise<T>): Promise<T> {
    return within(() => work(this.feed), ANSWER_DEADLINE_MS, this.signal);
  }

  close(): Promise<void> {
    this.end();
    return closeQuietly(this.feed);
  }
}
