import { hash } from 'node:crypto';
import type { EventReader } from '@millrace/connector-kit';
import { dottedName, type Row, type TableShape } from '@millrace/contracts';
import { ByteWriter, RowJson } from '@millrace/values';
import { DEFAULT_BATCH_SIZE, type HttpDestinationConfig } from './config';
import type { Call, Format, NamedEvent } from './format';

/** Many servers take no more. One event that is larger goes alone. */
const MAX_BODY_BYTES = 1_000_000;
const HEADERS = { 'content-type': 'application/json' };
const [OPEN, BEFORE, AFTER, NULL, CLOSE] = ['{"events":[', ',"before":', ',"after":', 'null', ']}'].map((text) =>
  Buffer.from(text),
);
const [COMMA, CLOSE_EVENT] = Buffer.from(',}');

interface TableJson {
  readonly opening: Buffer;
  readonly key: RowJson | null;
  readonly row: RowJson;
}

function writeRow(writer: ByteWriter, json: RowJson | null, row: Row | null): void {
  if (json && row) json.write(writer, row);
  else writer.bytes(NULL);
}

/** `{"events": [...]}`, written straight from the rows' bytes. */
export class WebhookFormat implements Format {
  readonly batchSize: number;
  readonly wrongAddress = [404, 405, 410, 415];
  private readonly tables = new WeakMap<TableShape, TableJson>();
  private maxBytes = MAX_BODY_BYTES;
  private lastBytes = 0;

  constructor(
    private readonly config: HttpDestinationConfig,
    private readonly reader: EventReader,
  ) {
    this.batchSize = config.batchSize ?? DEFAULT_BATCH_SIZE;
  }

  sends(): boolean {
    return true;
  }

  callOf(offered: readonly NamedEvent[]): Call {
    const writer = new ByteWriter(Math.ceil(this.lastBytes * 1.25) + 1024);
    const events: NamedEvent[] = [];
    writer.bytes(OPEN);
    for (const event of offered) {
      const start = writer.length;
      if (events.length > 0) writer.byte(COMMA);
      this.write(writer, event);
      if (events.length > 0 && writer.length + CLOSE.length > this.maxBytes) {
        writer.length = start;
        break;
      }
      events.push(event);
    }
    writer.bytes(CLOSE);
    this.lastBytes = Math.min(writer.length, this.maxBytes);
    const ids = events.map(({ id }) => id);
    const id = ids.length === 1 ? ids[0] : `batch-${hash('sha256', ids.join(), 'hex').slice(0, 32)}`;
    return { id, events, method: 'POST', path: this.config.path, headers: HEADERS, body: writer.finish() };
  }

  shrinkBelow({ body = '' }: Call): void {
    this.maxBytes = Math.min(this.maxBytes, body.length / 2);
  }

  private write(writer: ByteWriter, { id, change }: NamedEvent): void {
    const { op, table, before, after } = change;
    const { opening, key, row } = this.jsonOf(table);
    // Neither an id nor a position has a character that JSON escapes.
    writer.text(`{"id":"${id}","position":"${this.reader.positionOf(change)}","op":"${op}",`);
    writer.bytes(opening);
    writeRow(writer, key, after ?? before);
    writer.bytes(BEFORE);
    writeRow(writer, row, before);
    writer.bytes(AFTER);
    writeRow(writer, row, after);
    writer.byte(CLOSE_EVENT);
  }

  private jsonOf(table: TableShape): TableJson {
    let json = this.tables.get(table);
    if (!json) {
      json = {
        opening: Buffer.from(`"table":${JSON.stringify(dottedName(table))},"key":`),
        key: table.key.length > 0 ? new RowJson(table.columns, table.key) : null,
        row: new RowJson(table.columns),
      };
      this.tables.set(table, json);
    }
    return json;
  }
}
