import type { Socket } from 'node:net';
import { MessageSplitter } from './message-splitter';
import { ReadPace } from './read-pace';
import { Script } from './script';
import type { Session } from './session';
import type { ServerError } from './sql-errors';

/** 16 hex digits, so that two compare as text. */
export type Lsn = string;

const NO_LSN: Lsn = '0'.repeat(16);

export function parseLsn(text: string): Lsn {
  return text
    .toLowerCase()
    .split('/')
    .map((half) => half.padStart(8, '0'))
    .join('');
}

export function formatLsn(lsn: Lsn): string {
  return `${lsn.slice(0, 8)}/${lsn.slice(8)}`;
}

export function readLsn(bytes: Buffer, at: number): Lsn {
  return bytes.toString('hex', at, at + 8);
}

export const POSTGRES_EPOCH_MICROS = Date.UTC(2000, 0) * 1000;

export interface ReplicationHandlers {
  /** One message of the output plugin. */
  onMessage(bytes: Buffer, start: number, end: number): void;
  /** The server has sent every transaction that committed before this. */
  onKeepalive(lsn: Lsn): void;
  /** After each read from the socket. Return false to pause until `resume`. */
  onRead(): boolean;
  /** Every few seconds: for how long the server has left us without an answer. */
  onSilence?(milliseconds: number): void;
  onError(error: Error): void;
}

const [COPY_DATA, ERROR, COPY_DONE, COMMAND_COMPLETE, WAL_DATA, KEEPALIVE] = Buffer.from('dEcCwk');
const WAL_DATA_HEADER_BYTES = 25;
const MAX_STATUS_INTERVAL_MS = 5_000;
/** For a server whose `wal_sender_timeout` is off. It still answers when it is asked. */
const LONGEST_SILENCE_MS = 5 * 60_000;

function parseServerError(bytes: Buffer, start: number, end: number): ServerError {
  const fields = new Map(
    bytes
      .toString('utf8', start, end)
      .split('\0')
      .map((field) => [field[0], field.slice(1)]),
  );
  return { severity: fields.get('S') ?? 'ERROR', code: fields.get('C') ?? 'XX000', message: fields.get('M') ?? '' };
}

/** Takes over a replication session's socket from `pg`, whose parser copies and wraps every message. */
export class ReplicationStream {
  private readonly socket: Socket;
  private readonly splitter = new MessageSplitter((...message) => this.onServerMessage(...message));
  private readonly pace: ReadPace | undefined;
  private readonly statusTimer: NodeJS.Timeout;
  private confirmed = NO_LSN;
  private received = NO_LSN;
  private paused = false;
  private resting = false;
  private unpaced = { messages: 0, bytes: 0 };
  private silentTicks = 0;

  /** `timeoutMs` is the server's `wal_sender_timeout`. Our own deadline for its silence is the same. */
  constructor(
    private readonly session: Session,
    command: string,
    timeoutMs: number,
    private readonly handlers: ReplicationHandlers,
  ) {
    this.socket = session.socket;
    // A Unix socket has no packets, and room for so few writes that a rest would stall the server.
    this.pace = this.socket.remotePort === undefined ? undefined : new ReadPace();
    this.socket.removeAllListeners('data');
    this.socket.on('data', (chunk: Buffer) => this.onChunk(chunk));
    this.socket.on('error', (error) => this.fail(error));
    this.socket.on('close', () => this.fail(new Error('the replication connection was closed')));
    const query = new Script();
    query.sql(command);
    this.socket.write(query.messages()[0]);

    // On its own timer, so that the server hears from us while reading is paused.
    const deadlineMs = timeoutMs || LONGEST_SILENCE_MS;
    const intervalMs = Math.min(deadlineMs / 4, MAX_STATUS_INTERVAL_MS);
    this.statusTimer = setInterval(() => {
      this.handlers.onSilence?.(this.silentTicks * intervalMs);
      if (!this.paused && this.silentTicks++ * intervalMs > deadlineMs) {
        this.fail(new Error(`the replication connection was silent for ${deadlineMs / 1000} s`));
      }
      this.sendStatus(this.confirmed, !this.paused);
    }, intervalMs);
  }

  /** Lets the server discard WAL before this. */
  confirm(lsn: Lsn): void {
    if (lsn <= this.confirmed) return;
    this.confirmed = lsn;
    this.sendStatus(lsn, false);
  }

  /** The answer comes as a keepalive. */
  askPosition(): void {
    this.sendStatus(this.confirmed, true);
  }

  resume(): void {
    if (!this.paused) return;
    this.paused = false;
    this.socket.resume();
  }

  close(): void {
    clearInterval(this.statusTimer);
    // A destroyed socket still gives the reads that it holds, which would step over a message that failed.
    this.socket.removeAllListeners('data');
    this.session.close();
  }

  private fail(error: unknown): void {
    this.handlers.onError(this.session.classify(error));
    this.close();
  }

  private onChunk(chunk: Buffer): void {
    this.silentTicks = 0;
    try {
      this.splitter.push(chunk);
    } catch (error) {
      return this.fail(error);
    }
    this.unpaced.bytes += chunk.length;
    if (!this.handlers.onRead()) {
      this.paused = true;
      this.socket.pause();
    } else if (this.pace && !this.resting) {
      const restMs = this.pace.restAfter(this.unpaced.messages, this.unpaced.bytes);
      this.unpaced = { messages: 0, bytes: 0 };
      if (restMs > 0) this.rest(restMs);
    }
  }

  private rest(milliseconds: number): void {
    this.resting = true;
    this.socket.pause();
    setTimeout(() => {
      // A paused socket goes on for a few small reads. They are taken here, or each would bring another rest.
      if (!this.paused) this.socket.read();
      this.resting = false;
      if (!this.paused) this.socket.resume();
    }, milliseconds);
  }

  private onServerMessage(type: number, bytes: Buffer, start: number, end: number): void {
    if (type === COPY_DATA && bytes[start] === WAL_DATA) {
      this.unpaced.messages++;
      this.handlers.onMessage(bytes, start + WAL_DATA_HEADER_BYTES, end);
    } else if (type === COPY_DATA && bytes[start] === KEEPALIVE) {
      this.received = readLsn(bytes, start + 1);
      this.handlers.onKeepalive(this.received);
      // Naming no flushed position confirms nothing, yet lets a server that is shutting down stop waiting for us.
      if (bytes[start + 17] === 1) this.sendStatus(NO_LSN, false);
    } else if (type === ERROR) {
      throw Object.assign(new Error(), parseServerError(bytes, start, end));
    } else if (type === COPY_DONE || type === COMMAND_COMPLETE) {
      throw new Error('the server ended the replication stream');
    }
  }

  private sendStatus(flushed: Lsn, wantsReply: boolean): void {
    if (!this.socket.writable) return;
    const message = Buffer.alloc(39);
    message[0] = COPY_DATA;
    message.writeUInt32BE(message.length - 1, 1);
    message.write('r', 5);
    message.write((this.received > flushed ? this.received : flushed) + flushed + flushed, 6, 'hex');
    message.writeBigInt64BE(BigInt(Date.now() * 1000 - POSTGRES_EPOCH_MICROS), 30);
    message[38] = Number(wantsReply);
    this.socket.write(message);
  }
}
