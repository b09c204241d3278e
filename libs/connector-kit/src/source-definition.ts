import type {
  ConfigSchema,
  ConnectionAttributes,
  Json,
  JsonObject,
  Key,
  Problem,
  Row,
  SourceInput,
  SyncRules,
  TableName,
  TableShape,
} from '@millrace/contracts';
import type { Value } from '@millrace/values';

/** One value for each column, as PostgreSQL would spell it. A fast source gives the bytes of a `Row` instead. */
export type FeedRow = readonly Value[] | Row;

/** Rows of one shape share one object. Without a key, rows are only ever added. */
export type FeedShape = Pick<TableShape, 'columns' | 'key'>;

export interface RowEvent {
  /**
   * `upsert`: the source cannot tell an insert from an update. It is an update to a mirror, and an insert elsewhere.
   * `copy`: a row that was there before the listener. `left`: the row, which may never have been given, is none of
   * the feed's now; a mirror drops it if it is the listener's own, and nothing else hears of it.
   */
  readonly op: 'insert' | 'update' | 'upsert' | 'copy' | 'delete' | 'left' | 'truncate';
  /** A delete needs at least the key; values that are not known are `undefined`. */
  readonly before?: FeedRow;
  /** A feed that has `rows` gives it whole, unless the row has gone since. */
  readonly after?: FeedRow;
  /** The source's own name for the event, the same each time that it is read, and never that of another event. */
  readonly id: string;
  /** Left out, or before 1970 or past 2255: now. */
  readonly atMs?: number;
  /** Left out: the shape that `describe` gave. */
  readonly shape?: FeedTable['shape'];
}

/** It becomes a dead letter, and the rest flow on. */
export interface UndecodableEvent {
  readonly op: 'undecodable';
  readonly id: string;
  readonly reason: string;
  readonly raw: Buffer;
  /** If it can be told. A replay then reads that row anew, and a sweep spares it. */
  readonly key?: Key;
  /** As a `RowEvent`'s. A replay tells by it whether this event is the newer. */
  readonly atMs?: number;
}

/** The table was replaced without an event for each row, so a mirror has to be copied again. */
export interface ReplacedEvent {
  readonly op: 'replaced';
  readonly id: string;
  readonly reason: string;
}

export type FeedEvent = RowEvent | UndecodableEvent | ReplacedEvent;

export interface FeedBatch<Cursor> {
  /** None, while the source is idle: the cursor is then a heartbeat. */
  readonly events: readonly FeedEvent[];
  /** Reading from here gives just what follows these events. A destination may store it. */
  readonly cursor: Cursor;
  /**
   * What all the events of one row share, even those that cannot be decoded, such as a message's key. Left out, an
   * undecodable event without a `key` may be of any row, and no older one is replayed.
   */
  readonly subjectOf?: (event: FeedEvent) => string;
}

export interface FeedTable {
  /** Null if it cannot be told until an event comes, which then brings its own. Such a feed has no `rows`. */
  readonly shape: FeedShape | null;
  /** The events that it can give. Left out: all. Fewer let more filters do without old values. */
  readonly ops?: readonly RowEvent['op'][];
  /** Null if updates and deletes bring their whole old row; otherwise what would make them. */
  readonly oldValuesFix: string | null;
  readonly warnings?: readonly string[];
}

export interface RowPage {
  readonly rows: readonly (FeedRow | UndecodableEvent)[];
  /** Null after the last page. */
  readonly next: Json;
  /** Left out: the shape that `describe` gave. */
  readonly shape?: FeedShape;
}

export interface FoundRows {
  readonly rows: readonly (FeedRow | UndecodableEvent)[];
  /** How many of the first keys were looked for, at least one. The rest are asked for again. */
  readonly count: number;
}

/** A table's rows as they are now, never older than the events read so far. */
export interface FeedRows {
  /** In the source's own order of keys, from the start (null) or from a page's `next`. At most a few megabytes. */
  page(from: Json): Promise<RowPage>;
  /**
   * Those that exist, in any order. A key that is no value of its types finds nothing. Where all would take too much
   * memory, it can answer for the first keys alone.
   */
  find(keys: readonly Key[]): Promise<FoundRows['rows'] | FoundRows>;
  estimate?(): Promise<number | null>;
}

/** One connection to a source, for one listener. */
export interface Feed<Cursor extends Json> {
  /** Changes nothing at the source. Throws what would keep the listener from working. */
  describe(): Promise<FeedTable>;
  /** Just before whatever is committed from now on. After a gap it is given the cursor, whose valid parts it may keep. */
  head(lost?: Cursor): Promise<Cursor>;
  /** Just before the oldest event that is retained. `Earliest` starts here, unless it is a mirror's and there are `rows`. */
  earliest?(lost?: Cursor): Promise<Cursor>;
  /**
   * Yields once it is listening, and then at least every second or so, with no events if there are none. Throws
   * `POSITION_LOST` if the source no longer has what follows the cursor.
   */
  read(from: Cursor): AsyncIterable<FeedBatch<Cursor>>;
  /**
   * Whether a cursor is at or past another, of `head` or of a batch. Left out, an empty batch or an event's time shows
   * that the head is reached. With `earliest`, it lets a feed without `rows` replay dead letters.
   */
  reaches?(cursor: Cursor, head: Cursor): boolean;
  /** All before this cursor is durable, and will not be asked for again. */
  acknowledge?(cursor: Cursor): void;
  /** For the first copy, backfill, verify and repair. */
  readonly rows?: FeedRows;
  close(): Promise<void>;
}

export interface FeedContext<Topic, Attributes> {
  readonly connection: Attributes;
  readonly topic: Topic;
  /** For a source of documents, whose columns may follow from what the sync names. */
  readonly sync: Pick<SyncRules, 'mode' | 'key' | 'mappings'>;
  /** Once it is aborted, whatever waits must end. */
  readonly signal: AbortSignal;
  /** Shows in the listener's status, by subject. Null withdraws it. */
  warn(subject: string, warning: string | Problem | null): void;
  /** For the listener's `subscriptionExpiresOn`. */
  expiresOn(time: Date | null): void;
}

/** A source of one table. `defineSource` adds positions, `autoOffsetReset`, copies, heartbeats and dead letters. */
export interface SourceDefinition<Cursor extends Json = Json, Topic = JsonObject, Attributes = ConnectionAttributes> {
  /** A listener's `eventConnectorType`. */
  readonly type: string;
  readonly aliases?: readonly string[];
  /** The types of connection that it reads. */
  readonly connectionTypes: readonly string[];
  /** Where it reads several. */
  connectionTypeOf?(attributes: Attributes): string;
  /** Of a listener's `topic`. `filter`, `fields` and `messageKeyExpression` are added to it. */
  readonly schema: ConfigSchema;
  /** For another product's spellings that `x-aliases` and `x-refused` in a schema cannot express. May throw. */
  translate?(given: SourceInput): SourceInput;
  /** The name that a destination gets by default. Throws for a malformed topic. Connects to nothing. */
  tableOf(topic: Topic): TableName;
  /** The part of a topic that a cursor is only good for. When it changes, the listener starts anew. */
  identityOf?(topic: Topic): Json;
  /** The key of the record that is sent to `heartbeat.topicName`. Left out: the cursor as JSON. */
  heartbeatKeyOf?(cursor: Cursor): string;
  connect(context: FeedContext<Topic, Attributes>): Promise<Feed<Cursor>>;
}
