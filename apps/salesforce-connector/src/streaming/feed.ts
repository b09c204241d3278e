import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { problemOf, type Feed, type FeedBatch, type FeedContext, type FeedEvent, type FeedTable } from 'millrace';
import type { Channel } from '../channels/channel';
import { Corrections } from '../channels/corrections';
import { withCreationFirst } from '../channels/creation-first';
import { Decoder } from '../channels/decoder';
import { noticeOf, type Notice } from '../channels/notice';
import type { Org } from '../org/org';
import { expiryOf, positionLost, requireNothingExpired, type Cursor } from './cursor';
import { remedyOf } from './denials';
import { ALL_EVENTS, NEW_EVENTS, Session, type Poll } from './session';

const IDLE_MS = 500;
const SECOND_MS = 1000;

export class ChannelFeed implements Feed<Cursor> {
  private readonly decoder: Decoder;
  private session: Session | undefined;
  /** What `head` gave, while the session is subscribed from there. */
  private subscribedAt: Cursor | undefined;
  private corrections: Corrections | undefined;

  constructor(
    private readonly org: Org,
    private readonly channel: Channel,
    private readonly context: Pick<FeedContext<unknown, unknown>, 'signal' | 'expiresOn' | 'sync'>,
  ) {
    this.decoder = new Decoder(channel);
  }

  describe(): Promise<FeedTable> {
    return this.decoder.describe();
  }

  /** There is no replay id for "now", so a time stands in for one until the first event. */
  async head(): Promise<Cursor> {
    const stream = await this.channel.prepare();
    const session = await this.newSession();
    await session.subscribe(this.channel.path, NEW_EVENTS);
    // Salesforce tells its time to the second. The next whole one divides old events from new, once it has passed.
    const startMs = session.atMs + SECOND_MS;
    await delay(SECOND_MS, undefined, { signal: this.context.signal });
    return (this.subscribedAt = { stream, last: null, startMs, readThroughMs: startMs });
  }

  async earliest(): Promise<Cursor> {
    const stream = await this.channel.prepare();
    return { stream, last: null, startMs: 0, readThroughMs: (await this.newSession()).atMs };
  }

  async *read(from: Cursor): AsyncIterable<FeedBatch<Cursor>> {
    for (let cursor = from; ;) {
      const isLive = isDeepStrictEqual(this.subscribedAt, cursor);
      const session = isLive && this.session ? this.session : await this.resume(cursor);
      const beganAt = performance.now();
      this.subscribedAt = undefined;
      // An appended row stands for one event, and replaces no other.
      if (this.context.sync.mode !== 'append') this.corrections = new Corrections(this.decoder, cursor.last?.atMs);
      yield { events: [], cursor };
      try {
        for await (const poll of this.polls(session)) {
          const batch = poll ? await this.batchOf(poll, cursor, isLive) : { events: [], cursor };
          cursor = batch.cursor;
          yield batch;
        }
      } catch (error) {
        // Salesforce ends sessions every few hours, which is no failure. One that never worked is.
        const isRoutine = remedyOf(error) !== undefined || problemOf(error).code === 'HTTP_UNREACHABLE';
        if (!isRoutine || (session.polls === 0 && !isLive)) throw error;
        await delay(Math.max(0, beganAt + SECOND_MS - performance.now()), undefined, { signal: this.context.signal });
      }
    }
  }

  acknowledge(cursor: Cursor): void {
    this.context.expiresOn(new Date(expiryOf(cursor, this.channel.retentionMs)));
  }

  async close(): Promise<void> {
    await this.session?.close();
    await this.org.close();
  }

  private async newSession(): Promise<Session> {
    this.subscribedAt = undefined;
    await this.session?.close();
    return (this.session = await Session.open(this.org));
  }

  private async resume(cursor: Cursor): Promise<Session> {
    const { path, retentionMs } = this.channel;
    if ((await this.channel.prepare()) !== cursor.stream) {
      throw positionLost('The connection leads to another org now, or the push topic was made anew.');
    }
    const session = await this.newSession();
    try {
      if (cursor.last) return await session.subscribe(path, cursor.last.replayId).then(() => session);
    } catch (error) {
      if (remedyOf(error) !== 'replay') throw error;
    }
    requireNothingExpired(cursor, retentionMs, session.atMs);
    await session.subscribe(path, ALL_EVENTS);
    return session;
  }

  /** With undefined among them while a poll is held. */
  private async *polls(session: Session): AsyncIterable<Poll | undefined> {
    for (let pending: Promise<Poll> | undefined; ;) {
      this.context.signal.throwIfAborted();
      pending ??= session.poll();
      const poll: Poll | undefined = await Promise.race([pending, delay(IDLE_MS, undefined, { ref: false })]);
      if (poll) pending = undefined;
      yield poll;
    }
  }

  private async batchOf(poll: Poll, from: Cursor, isLive: boolean): Promise<FeedBatch<Cursor>> {
    const notices: Notice[] = [];
    let { last, startMs, readThroughMs } = from;
    for (const data of poll.events) {
      const notice = noticeOf(data, poll.atMs);
      if (notice.replayId !== undefined) last = { replayId: notice.replayId, atMs: notice.atMs };
      if (!isLive && notice.atMs < startMs) continue;
      notices.push(notice);
      [startMs, readThroughMs] = [0, notice.atMs];
    }
    const events: FeedEvent[] = [];
    for (const notice of withCreationFirst(notices)) {
      const event = await this.decoder.decode(notice);
      this.corrections?.note(notice, event);
      events.push(event);
    }
    events.push(...((await this.corrections?.take()) ?? []));
    readThroughMs = Math.max(readThroughMs, poll.quietSinceMs ?? 0);
    return { events, cursor: { ...from, last, startMs, readThroughMs } };
  }
}
