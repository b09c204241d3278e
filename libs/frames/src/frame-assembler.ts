import { requireKnownFormat } from '@millrace/contracts';
import { uncompressSync } from 'lz4-napi';
import { Attachment } from './attachment';
import { decodeChanges, type Frame } from './frame-body';
import { BODY_SIZE_AT, PIECE_AT, PIECE_BYTES, START_AT, TOKEN_AT, noteOrigin, sizeOfPiece } from './frame-records';
import { unreadable } from './unreadable';

/** Twice the largest message that PostgreSQL sends. */
const MAX_BODY_BYTES = 2 * 1024 ** 3;
const LZ4_BEST_RATIO = 255;

/** Memory is taken by what a piece claims to hold, so the claim must be one that lz4 could meet. */
function isPlausible(piece: Buffer): boolean {
  const size = sizeOfPiece(piece);
  return size > 0 && size <= Math.min(PIECE_BYTES, piece.length * LZ4_BEST_RATIO) && piece.length <= size * 1.1 + 32;
}

function uncompress(piece: Buffer): Buffer {
  let bytes: Buffer;
  try {
    bytes = uncompressSync(piece);
  } catch (error) {
    throw unreadable('a record does not decompress', error);
  }
  if (bytes.length !== sizeOfPiece(piece)) throw unreadable('a record is not of the size that it states');
  return bytes;
}

/** Readers that share a fetch get the same record objects, and so decode each frame once between them. */
const framesByLastRecord = new Attachment<Buffer, Frame>();

function frameOf(pieces: Buffer[], bodySize: number): Frame {
  let taken = 0;
  const next = (): Buffer => uncompress(pieces[taken++]);
  const first = next();
  const frame = decodeChanges(first, { bytes: bodySize - first.length, next });
  noteOrigin(frame, first, { bytes: bodySize - first.length, compressed: pieces.slice(1) });
  return frame;
}

/** Joins one lane's records into frames, and drops those of writers that a later token has fenced. */
export class FrameAssembler {
  private pieces: Buffer[] = [];
  private nextStart = 0;
  private bodySize = 0;

  constructor(public token: number) {}

  get isBetweenFrames(): boolean {
    return this.pieces.length === 0;
  }

  add(record: Buffer): Frame | undefined {
    if (!record[0]) throw unreadable('it names no format');
    requireKnownFormat('frames', record[0], 'A frame in Kafka');
    if (record.length < PIECE_AT + 4) throw unreadable('a record is too short');
    const token = record.readUIntBE(TOKEN_AT, 6);
    if (token < this.token) return undefined;

    const start = record.readUInt32BE(START_AT);
    if (token === this.token && start > 0 && start < this.nextStart && this.holds(record)) return undefined;
    // A frame that lacks a record is dropped whole. If it mattered, the next frame's range shows the gap.
    if (token > this.token || start !== this.nextStart) this.clear();
    this.token = token;
    if (start !== this.nextStart) return undefined;

    const piece = record.subarray(PIECE_AT);
    const bodySize = record.readUInt32BE(BODY_SIZE_AT);
    if (!isPlausible(piece) || bodySize > MAX_BODY_BYTES) throw unreadable('a record states an impossible size');
    if (start + sizeOfPiece(piece) > bodySize || (start > 0 && bodySize !== this.bodySize))
      throw unreadable('its records do not add up');
    this.bodySize = bodySize;
    this.pieces.push(piece);
    this.nextStart += sizeOfPiece(piece);
    if (this.nextStart < bodySize) return undefined;

    const frame = framesByLastRecord.get(record) ?? framesByLastRecord.set(record, frameOf(this.pieces, bodySize));
    this.clear();
    return frame;
  }

  /** A broker may store a send and still answer with an error, and then the send comes again. */
  private holds(record: Buffer): boolean {
    return this.pieces.some((piece) => piece.equals(record.subarray(PIECE_AT)));
  }

  private clear(): void {
    this.pieces = [];
    this.nextStart = 0;
  }
}
