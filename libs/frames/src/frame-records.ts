import { FORMAT_VERSIONS, sizeOf, type Change } from '@millrace/contracts';
import { ByteWriter } from '@millrace/values';
import { compressSync } from 'lz4-napi';
import { Attachment } from './attachment';
import { encodeChanges, writeEntries, type Frame } from './frame-body';

/** Even if it does not compress, a record of this much fits a broker's default limit of 1 MB. */
export const PIECE_BYTES = 448 * 1024;
/** From this size on, by `sizeOf`, a frame's range has a piece of its own, so that the others can be passed on as they are. */
const REUSABLE_BYTES = 32 * 1024;
const MAX_REUSABLE_BYTES = 16 * 1024 * 1024;
/** For what stands between two rows, so that a piece rarely overflows into a tiny one. */
const ENTRY_ROOM_BYTES = 256;

// A record: version (1 byte), token (6), where its piece starts in the body (4), the body's size (4), the piece as lz4.
export const TOKEN_AT = 1;
export const START_AT = 7;
export const BODY_SIZE_AT = 11;
export const PIECE_AT = 15;

/** Part of a body, compressed. */
interface Pieces {
  readonly bytes: number;
  readonly compressed: Iterable<Buffer>;
}

export const sizeOfPiece = (piece: Buffer): number => piece.readUInt32LE(0);

/** By their first change: the pieces that some changes were read from. */
const origins = new Attachment<Change, Pieces & { readonly changes: readonly Change[] }>();

export function noteOrigin({ changes }: Frame, firstPiece: Buffer, rest: Pieces): void {
  if (changes.length === 0 || rest.bytes > MAX_REUSABLE_BYTES) return;
  const isRangeAlone = firstPiece.length > 4 && firstPiece.length === 4 + firstPiece.readUInt32BE(0);
  if (isRangeAlone) origins.set(changes[0], { changes, ...rest });
}

function* compress(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES)
    yield compressSync(bytes.subarray(start, start + PIECE_BYTES));
}

/** Compresses as it goes, so that a body is never held whole. A huge row is not even copied, until it is sent. */
class PieceWriter extends ByteWriter {
  private readonly parts: Pieces[] = [];

  override bytes(row: Buffer): void {
    if (this.length + row.length > PIECE_BYTES - ENTRY_ROOM_BYTES) this.endPiece();
    if (row.length < PIECE_BYTES) super.bytes(row);
    else this.parts.push({ bytes: row.length, compressed: compress(row) });
  }

  take(): Pieces[] {
    this.endPiece();
    return this.parts.splice(0);
  }

  private endPiece(): void {
    this.parts.push({ bytes: this.length, compressed: [...compress(this.finish())] });
    this.length = 0;
  }
}

/** Reused, since fresh memory costs more to touch than to fill. */
const scratch = new PieceWriter();

function piecesOf(write: (writer: ByteWriter) => void): Pieces[] {
  write(scratch);
  return scratch.take();
}

/** Changes that a listener passes on whole and untouched, as it does a plain mirror's backlog, are not encoded again. */
function partsOf(frame: Frame): Pieces[] {
  const { changes } = frame;
  let bytes = 0;
  if (!changes.some((change) => (bytes += sizeOf(change)) >= REUSABLE_BYTES))
    return piecesOf((writer) => encodeChanges(frame, writer));
  const parts = piecesOf((writer) => encodeChanges({ ...frame, changes: [] }, writer));
  let at = 0;
  for (
    let origin = origins.get(changes[at]);
    origin?.changes.every((change, index) => change === changes[at + index]);
    origin = origins.get(changes[at])
  ) {
    parts.push(origin);
    at += origin.changes.length;
  }
  return [...parts, ...piecesOf((writer) => writeEntries(writer, at === 0 ? changes : changes.slice(at)))];
}

/** Cuts a frame into Kafka records. */
export function* recordsOf(frame: Frame, token: number): Generator<Buffer> {
  const parts = partsOf(frame);
  const header = Buffer.allocUnsafe(PIECE_AT);
  header[0] = FORMAT_VERSIONS.frames;
  header.writeUIntBE(token, TOKEN_AT, 6);
  header.writeUInt32BE(
    parts.reduce((bytes, part) => bytes + part.bytes, 0),
    BODY_SIZE_AT,
  );
  let start = 0;
  for (const { compressed } of parts) {
    for (const piece of compressed) {
      header.writeUInt32BE(start, START_AT);
      start += sizeOfPiece(piece);
      yield Buffer.concat([header, piece]);
    }
  }
}
