/** Rejects when the time is up or the signal is aborted, even if the work heeds neither. `Infinity` is no limit. */
export async function withDeadline<Result>(
  work: () => Promise<Result>,
  deadlineMs: number,
  tooLate: () => Error,
  signal?: AbortSignal,
): Promise<Result> {
  signal?.throwIfAborted();
  let giveUp!: (reason: unknown) => void;
  const givenUp = new Promise<never>((_, reject) => (giveUp = reject));
  const abort = (): void => giveUp(signal?.reason);
  const timer = deadlineMs === Infinity ? undefined : setTimeout(() => giveUp(tooLate()), deadlineMs);
  signal?.addEventListener('abort', abort);
  try {
    return await Promise.race([work(), givenUp]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
