import { MillraceError, type Json } from '@millrace/contracts';
import { Bell, SOURCE_SILENCE_MS, type SilenceWatch } from '@millrace/pipeline';
import type { FeedBatch } from '../source-definition';
import { faulty } from './feed-rows';
import type { FeedSession } from './feed-session';

/** Reads one batch ahead, so that the source works while the last one is being sent. */
export class FeedStream {
  private readonly bell = new Bell();
  private silenceTimer: NodeJS.Timeout | undefined;
  private iterator: AsyncIterator<FeedBatch<Json>> | undefined;
  private arrived: { batch: FeedBatch<Json> } | { error: unknown } | undefined;

  constructor(
    private readonly session: FeedSession,
    private readonly from: Json,
    private readonly silence?: SilenceWatch,
  ) {
    this.request();
  }

  /** Undefined if none comes in that time. */
  async take(withinMs?: number): Promise<FeedBatch<Json> | undefined> {
    if (!this.arrived && withinMs !== 0) await this.bell.wait(withinMs);
    const { arrived } = this;
    if (!arrived) return undefined;
    if ('error' in arrived) throw arrived.error;
    this.arrived = undefined;
    this.request();
    return arrived.batch;
  }

  /** A generator ends only after the step that it is in, so this does not wait. */
  stop(): void {
    clearTimeout(this.silenceTimer);
    this.iterator?.return?.().catch(() => undefined);
  }

  private request(): void {
    this.silenceTimer = setTimeout(() => this.silence?.silentFor(SOURCE_SILENCE_MS), SOURCE_SILENCE_MS).unref();
    void this.session
      .ask(async (feed) => {
        const next = await (this.iterator ??= feed.read(this.from)[Symbol.asyncIterator]()).next();
        if (next.done) throw new MillraceError('SOURCE_UNAVAILABLE', 'The source ended its stream.');
        if (next.value.cursor === undefined) throw faulty('a batch without a cursor');
        return next.value;
      })
      .finally(() => clearTimeout(this.silenceTimer))
      .then(
        (batch) => {
          this.silence?.heard();
          this.arrived = { batch };
        },
        (error: unknown) => (this.arrived = { error }),
      )
      .then(this.bell.ring);
  }
}
