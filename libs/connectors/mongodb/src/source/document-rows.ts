import type { FeedContext, FeedShape, UndecodableEvent } from '@millrace/connector-kit';
import { MillraceError, type Row } from '@millrace/contracts';
import {
  DOCUMENT_COLUMN,
  JsonColumns,
  impliedColumns,
  mappedNames,
  unreadable,
  type ColumnConfig,
} from '@millrace/json-columns';
import { RowSlab, UNCHANGED_CELL, writeValue } from '@millrace/values';
import { BsonColumns, stepsOf } from '../bson/bson-columns';
import { DOCUMENT } from '../bson/elements';
import { jsonOf } from '../bson/exact-json';
import { DocumentKey } from './document-key';
import type { MongoTopic } from './topic';

type Sync = Partial<FeedContext<unknown, unknown>['sync']>;

const FIELD = 'topic.columns';
const ID_COLUMN: ColumnConfig = { name: '_id' };
const SLAB_BYTES = 256 * 1024;

/** The whole document, unless `fields` picks others, and each top-level field that the config mentions. */
function defaultColumns(topic: MongoTopic, { mappings }: Sync): ColumnConfig[] {
  const implied = impliedColumns(topic, [ID_COLUMN.name], topic.fields ? [] : mappedNames(mappings));
  const others = implied.filter(({ name }) => name.toLowerCase() !== DOCUMENT_COLUMN.name);
  return topic.fields && others.length === implied.length ? others : [DOCUMENT_COLUMN, ...others];
}

/** Turns a collection's documents into rows, whose first column is the key. */
export class DocumentRows {
  readonly shape: FeedShape;
  readonly key: DocumentKey;
  private readonly others: BsonColumns;
  private readonly slab = new RowSlab(SLAB_BYTES);

  /** Throws INVALID_CONFIG. */
  constructor(topic: MongoTopic, sync: Sync = {}) {
    const configs = topic.columns ?? defaultColumns(topic, sync);
    const { columns } = new JsonColumns(configs, FIELD);
    const keyAt = configs.findIndex((config, at) => stepsOf(config, columns[at])?.join('\0') === ID_COLUMN.name);
    const others = configs.filter((_, at) => at !== keyAt);
    this.shape = { columns: new JsonColumns([configs[keyAt] ?? ID_COLUMN, ...others], FIELD).columns, key: [0] };
    this.key = new DocumentKey(this.shape.columns[0], topic.idType);
    this.others = new BsonColumns(others, FIELD);
  }

  /** `keyed` has the `_id`. Without a document, the other values are unknown. Throws DOCUMENT_UNREADABLE. */
  row(keyed: Buffer, document?: Buffer): Row {
    const count = this.shape.columns.length;
    const writer = this.slab.begin(count);
    writeValue(writer, this.key.of(keyed));
    if (document) this.others.writeCells(writer, document);
    else for (let column = 1; column < count; column++) writer.byte(UNCHANGED_CELL);
    return this.slab.end();
  }

  /** For a document that cannot be had. */
  missing(
    id: string,
    keyed: Buffer,
    why = "MongoDB's driver cannot ask for a document by this _id.",
  ): UndecodableEvent {
    return this.undecodable(id, keyed, undefined, unreadable(why));
  }

  /** For what `row` has thrown. */
  undecodable(id: string, keyed: Buffer, document: Buffer | undefined, error: unknown): UndecodableEvent {
    if (!(error instanceof MillraceError)) throw error;
    const unlessUnreadable = <T>(read: () => T): T | undefined => {
      try {
        return read();
      } catch {
        return undefined;
      }
    };
    const bson = document ?? keyed;
    return {
      op: 'undecodable',
      id,
      reason: error.message,
      raw: unlessUnreadable(() => Buffer.from(jsonOf(bson, DOCUMENT, 0))) ?? bson,
      key: unlessUnreadable(() => [this.key.of(keyed)]),
    };
  }
}
