import { setTimeout as delay } from 'node:timers/promises';
import { withDeadline } from '@millrace/pipeline';
import { Handles } from './handles';

const DEFAULT_DEADLINE_MS = 30_000;
const POLL_MS = 10;

/** For any test runner: `for (const { name, run } of cases) test(name, run)`. */
export interface ConformanceCase {
  readonly name: string;
  readonly run: () => Promise<void>;
}

export interface ConformanceOptions<Connector, Driver> {
  readonly connector: Connector;
  /** Makes a new, empty place in the real system. Each case calls it once. */
  readonly setUp: () => Promise<Driver> | Driver;
  /** For each thing that a case waits for. Default: 30 seconds. */
  readonly deadlineMs?: number;
}

/** What one case runs with. */
export class Trial<Connector, Driver> {
  readonly handles = new Handles();
  readonly cleanups: (() => Promise<unknown>)[] = [];

  constructor(
    readonly connector: Connector,
    readonly driver: Driver,
    private readonly deadlineMs: number,
  ) {}

  /** `what` is asked for only once the time is up. */
  async until(what: string | (() => string), holds: () => boolean | Promise<boolean>): Promise<void> {
    const deadline = performance.now() + this.deadlineMs;
    while (!(await holds())) {
      if (performance.now() > deadline)
        throw new Error(`Waited in vain for ${typeof what === 'string' ? what : what()}.`);
      await delay(POLL_MS);
    }
  }

  /** Runs the connector's code, which has to settle in time and to release what it opens. */
  call<T>(what: string, work: () => Promise<T>): Promise<T> {
    const tooLate = (): Error => new Error(`Waited in vain for ${what}.`);
    return withDeadline(() => this.handles.watch(work), this.deadlineMs, tooLate);
  }
}

export function casesOf<Connector, Driver extends { tearDown?(): unknown }>(
  { connector, setUp, deadlineMs = DEFAULT_DEADLINE_MS }: ConformanceOptions<Connector, Driver>,
  bodies: Readonly<Record<string, (trial: Trial<Connector, Driver>) => Promise<void>>>,
): ConformanceCase[] {
  return Object.entries(bodies).map(([name, body]) => ({
    name,
    async run() {
      const trial = new Trial(connector, await setUp(), deadlineMs);
      const { handles, cleanups, driver } = trial;
      const cleanUp = async (): Promise<void> => {
        while (cleanups.length > 0) await cleanups.pop()?.();
      };
      try {
        await body(trial);
        await cleanUp();
        await trial.until(
          () => `the connector to release what it opened: ${handles.open.join(', ')}`,
          () => handles.open.length === 0,
        );
      } finally {
        await cleanUp().catch(() => undefined);
        handles.stop();
        await driver.tearDown?.();
      }
    },
  }));
}
