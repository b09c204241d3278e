/** Runs work in order of arrival, each once the one before it has ended, well or badly. */
export class OneAtATime {
  /** Resolves once all that has been given so far has ended. */
  settled: Promise<unknown> = Promise.resolve();

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.settled.then(work);
    this.settled = done.catch(() => undefined);
    return done;
  }
}
