/**
 * Lets a few at a time work on each server, in order of arrival. A turn ends by itself after a while, so that whoever is
 * stuck holds up nobody for long.
 */
export class Turnstile {
  private readonly lines = new Map<string, { inside: number; waiting: Set<() => void> }>();

  constructor(
    private readonly width: number,
    private readonly turnMs: number,
  ) {}

  async during<T>(server: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const leave = await this.enter(server, signal);
    return work().finally(leave);
  }

  /** Gives the way to end the turn. Rejects if the signal is aborted while it waits. */
  async enter(server: string, signal: AbortSignal): Promise<() => void> {
    const line = this.lines.get(server) ?? { inside: 0, waiting: new Set() };
    this.lines.set(server, line);
    if (line.inside < this.width) line.inside++;
    else await waitIn(line.waiting, signal);

    let hasLeft = false;
    const leave = (): void => {
      if (hasLeft) return;
      hasLeft = true;
      clearTimeout(timer);
      const [next] = line.waiting;
      if (next) next();
      else if (--line.inside === 0) this.lines.delete(server);
    };
    const timer = setTimeout(leave, this.turnMs);
    return leave;
  }
}

function waitIn(waiting: Set<() => void>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const end = (): void => {
      waiting.delete(end);
      signal.removeEventListener('abort', end);
      if (signal.aborted) reject(signal.reason as Error);
      else resolve();
    };
    waiting.add(end);
    signal.addEventListener('abort', end);
  });
}
