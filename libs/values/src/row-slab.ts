import type { Row } from '@millrace/contracts';
import { ByteWriter } from './byte-writer';

/** For the row that crosses a slab's end, which would otherwise have all of it copied. */
const SPARE_BYTES = 8 * 1024;

/** Writes rows side by side, which saves an allocation for each. A row that is kept keeps its whole slab alive. */
export class RowSlab {
  private writer = new ByteWriter(0);
  private start = 0;

  constructor(private readonly bytes = 64 * 1024) {}

  /** Gives what to write the row's cells to. A row that is never ended does no harm. */
  begin(columns: number, expectedBytes = 0): ByteWriter {
    if (this.writer.length + expectedBytes > this.bytes)
      this.writer = new ByteWriter(Math.max(this.bytes, expectedBytes) + SPARE_BYTES);
    this.start = this.writer.length;
    this.writer.uint16(columns);
    return this.writer;
  }

  end(): Row {
    return this.writer.buffer.subarray(this.start, this.writer.length);
  }
}
