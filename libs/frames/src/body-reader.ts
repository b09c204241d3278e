import type { Row } from '@millrace/contracts';
import { rowEnd } from '@millrace/values';
import { unreadable } from './unreadable';

/** Far more than any writer makes. */
const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** The rest of a body. */
export interface LaterPieces {
  readonly bytes: number;
  next(): Buffer;
}

/** Reads a body piece by piece. Writers end pieces between values, so only a huge one makes it join them. */
export class BodyReader {
  private at = 0;
  private laterBytes: number;

  constructor(
    private piece: Buffer,
    private readonly later?: LaterPieces,
  ) {
    this.laterBytes = later?.bytes ?? 0;
  }

  get isAtEnd(): boolean {
    return this.at === this.piece.length && this.laterBytes === 0;
  }

  byte(): number {
    const start = this.skip(1);
    return this.piece[start];
  }

  uint32(): number {
    const start = this.skip(4);
    return this.piece.readUInt32BE(start);
  }

  double(): number {
    const start = this.skip(8);
    return this.piece.readDoubleBE(start);
  }

  text(): string {
    const size = this.uint32();
    if (size > MAX_TEXT_BYTES) throw unreadable('a text is too long');
    const start = this.skip(size);
    return this.piece.toString('utf8', start, this.at);
  }

  row(columns: number): Row {
    for (;;) {
      const end = rowEnd(this.piece, this.at, this.piece.length, columns);
      if (end >= 0) return this.piece.subarray(this.at, (this.at = end));
      if (!this.readOn()) throw unreadable('a row does not fit its table');
    }
  }

  /** Gives where they start in `piece`, which may now be another. */
  private skip(bytes: number): number {
    while (this.at + bytes > this.piece.length) if (!this.readOn()) throw unreadable('it ends early');
    return (this.at += bytes) - bytes;
  }

  private readOn(): boolean {
    if (!this.later || this.laterBytes === 0) return false;
    const rest = this.piece.subarray(this.at);
    if (rest.length === 0) {
      this.piece = this.later.next();
      this.laterBytes -= this.piece.length;
    } else {
      this.piece = Buffer.allocUnsafe(rest.length + this.laterBytes);
      for (let filled = rest.copy(this.piece); filled < this.piece.length;)
        filled += this.later.next().copy(this.piece, filled);
      this.laterBytes = 0;
    }
    this.at = 0;
    return true;
  }
}
