import { DEFAULT_TOPIC, type Json, type MillraceError } from '@millrace/contracts';
import type { Attempt, JobAttempt } from '@millrace/runtime';
import { EventLoop, type LoopOptions } from './event-loop';

/** Stands where a topic's id would. */
const JOBS = 'jobs';

/** Gives each topic's pumps an event loop of their own, so that a flood on one topic cannot hold up another. */
export class EventLoops {
  private readonly loops = new Map<string, EventLoop>();
  private readonly listeners: ((topicId: string) => void)[] = [];

  constructor(private readonly options: LoopOptions) {}

  /** The default topic's loop is kept ready, so that this process can take work over at once. */
  start(): Promise<void> {
    return this.loopOf(DEFAULT_TOPIC).started;
  }

  /** Starts a topic's loop while another process still runs the pump that it is for. */
  prepare(topicId: string): void {
    this.loopOf(topicId);
  }

  /** Fails with `EVENT_LOOP_FAILED` if the loop does. The next attempt gets a new one. */
  async host(attempt: Attempt): Promise<void> {
    attempt.signal.throwIfAborted();
    await this.loopOf(attempt.spec.topicId).run(attempt);
  }

  /** Jobs share one loop, which yields to those of the topics. */
  async hostJob(attempt: JobAttempt): Promise<Json> {
    attempt.signal.throwIfAborted();
    return this.loopOf(JOBS).runJob(attempt);
  }

  /** Called when a topic's loop has ended, thrown or hung. */
  onFailure(listener: (topicId: string) => void): void {
    this.listeners.push(listener);
  }

  close(): void {
    for (const loop of this.loops.values()) loop.end();
    this.loops.clear();
  }

  private loopOf(topicId: string): EventLoop {
    const existing = this.loops.get(topicId);
    if (existing) return existing;
    const loop = new EventLoop(this.options, {
      onIdle: () => this.retire(topicId),
      onFailure: (error, stack) => this.forgetFailed(topicId, error, stack),
    });
    this.loops.set(topicId, loop);
    if (topicId === JOBS) loop.lowerPriority();
    else if (this.loops.size > (this.loops.has(JOBS) ? 2 : 1)) this.loops.get(DEFAULT_TOPIC)?.lowerPriority();
    return loop;
  }

  private retire(topicId: string): void {
    if (topicId === DEFAULT_TOPIC) return;
    this.loops.get(topicId)?.end();
    this.loops.delete(topicId);
  }

  private forgetFailed(topicId: string, { code }: MillraceError, stack?: string): void {
    this.loops.delete(topicId);
    this.options.logger.error(
      { topic: topicId, code, stack },
      "An event loop has failed. Its listeners' message has the cause.",
    );
    for (const listener of this.listeners) listener(topicId);
  }
}
