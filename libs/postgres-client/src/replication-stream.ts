import type { Socket } from 'node:net';
import { MessageSplitter } from './message-splitter';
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

// The server makes one small write per row. While we keep up, each is a packet, and both ends spend most of their time in
// the kernel. So above this rate a short read is followed by a rest, in which the server's writes join into large packets.
// A rest of 1 ms is too short for that, and one of 25 ms stalls the server.
const BACKLOG_WINDOW_MS = 20;
const BACKLOG_MESSAGES_PER_MS = 15;
const SHORT_READ_BYTES = 48 * 1024;
const REST_MS = 8;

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
  private readonly statusTimer: NodeJS.Timeout;
  private confirmed = NO_LSN;
  private received = NO_LSN;
  private paused = false;
  private silentTicks = 0;
  private windowStartedAt = 0;
  private windowMessages = 0;
  private backlogged = false;

  /** `timeoutMs` is the server's `wal_sender_timeout`. Our own deadline for its silence is the same. */
  constructor(
    private readonly session: Session,
    command: string,
    timeoutMs: number,
    private readonly handlers: ReplicationHandlers,
  ) {
    this.socket = session.socket;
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
    if (!this.handlers.onRead()) {
      this.paused = true;
      this.socket.pause();
    } else if (this.isBacklogged() && chunk.length < SHORT_READ_BYTES && !this.socket.isPaused()) {
      this.socket.pause();
      setTimeout(() => this.paused || this.socket.resume(), REST_MS);
    }
  }

  private isBacklogged(): boolean {
    const now = performance.now();
    const elapsedMs = now - this.windowStartedAt;
    if (elapsedMs >= BACKLOG_WINDOW_MS) {
      this.backlogged = this.windowMessages >= BACKLOG_MESSAGES_PER_MS * elapsedMs;
      this.windowStartedAt = now;
      this.windowMessages = 0;
    }
    return this.backlogged;
  }

  private onServerMessage(type: number, bytes: Buffer, start: number, end: number): void {
    if (type === COPY_DATA && bytes[start] === WAL_DATA) {
      this.windowMessages++;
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
