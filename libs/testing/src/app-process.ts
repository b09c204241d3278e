import { join } from 'node:path';
import { OwnedProcess, Watchdog, freePort, type Command, type Exit } from '@millrace/local-servers';
import { BUILT_APPS } from './built-apps';
import { cpuSeconds, peakResidentBytes } from './process-usage';

export type App =
  'cli' | 'config-api' | 'cdc-publisher' | 'listener-manager' | 'worker-manager' | `${string}-connector`;

/** An undefined value leaves the variable unset. */
export type Environment = Readonly<Record<string, string | undefined>>;

export interface AppOptions {
  /** Given everything that the app prints. */
  readonly onOutput?: (text: string, app: App) => void;
  /** The folder of the built apps, if not `dist/apps`. */
  readonly builtApps?: string;
  /** For `millrace start`. */
  readonly args?: readonly string[];
}

const DRAIN_MS = 45_000;

/** One built app as a child process, which ends with this one. It inherits no `MILLRACE_` setting. */
export class AppProcess {
  private process: OwnedProcess;
  private earlierOutput = '';

  private constructor(
    readonly app: App,
    readonly url: string,
    private readonly portWasFree: boolean,
    private command: Command,
    private readonly watchdog: Watchdog,
  ) {
    this.process = new OwnedProcess(command, watchdog);
  }

  /** Starts it, on a free port unless `env` names one, and does not wait for it. `cli` runs `millrace start`. */
  static async launch(
    app: App,
    env: Environment,
    { onOutput, builtApps = BUILT_APPS, args = [] }: AppOptions = {},
    watchdog = new Watchdog(),
  ): Promise<AppProcess> {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('MILLRACE_'));
    const free = await freePort(Number(env.MILLRACE_PORT ?? 0));
    const port = Number(env.MILLRACE_PORT ?? 0) === 0 ? String(free) : String(env.MILLRACE_PORT);
    const host = env.MILLRACE_HOST || '127.0.0.1';
    const main = join(builtApps, app, 'main.js');
    const command: Command = {
      name: app === 'cli' ? 'Millrace' : app,
      file: process.execPath,
      args: app === 'cli' ? [main, 'start', ...args] : [main],
      env: { ...Object.fromEntries(inherited), ...env, MILLRACE_PORT: port },
      onOutput: (text) => onOutput?.(text, app),
    };
    const url = `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
    return new AppProcess(app, url, Number(port) === free, command, watchdog);
  }

  /** Changes at a restart, as do `exited`, `cpuSeconds` and `peakResidentBytes`. */
  get pid(): number {
    return this.process.pid;
  }

  get running(): boolean {
    return this.process.running;
  }

  get exited(): Promise<Exit> {
    return this.process.exited;
  }

  /** What it printed on either stream, across restarts. */
  get output(): string {
    return this.earlierOutput + this.process.output;
  }

  cpuSeconds(): number {
    return cpuSeconds(this.pid);
  }

  peakResidentBytes(): number {
    return peakResidentBytes(this.pid);
  }

  /** The pumps that it runs, by its metrics. */
  async pumps(timeoutMs = 30_000): Promise<{ id: string; listener: string }[]> {
    const metrics = await (await fetch(`${this.url}/metrics`, { signal: AbortSignal.timeout(timeoutMs) })).text();
    return (metrics.match(/^millrace_pump_state.*state="Running".* 1$/gm) ?? []).map((line) => ({
      id: /pump="(.*?)"/.exec(line)?.[1] ?? '',
      listener: /listener="(.*?)"/.exec(line)?.[1] ?? '',
    }));
  }

  /** Waits for `/readyz`. Fails with the app's output if it ends first. */
  async ready(timeoutMs?: number): Promise<void> {
    await this.process.ready(async () => {
      // Whatever answers on a port that was taken is another program.
      if (!this.portWasFree) this.process.expectOutput(this.url);
      const response = await fetch(`${this.url}/readyz`, { signal: AbortSignal.timeout(5_000) });
      const body = await response.text();
      if (!response.ok) throw new Error(`/readyz gave ${response.status}: ${body}`);
    }, timeoutMs);
  }

  /** Sends a signal. Await `exited` for one that ends it. */
  kill(signal: NodeJS.Signals = 'SIGKILL'): void {
    this.process.kill(signal);
  }

  /** Drains it if it still runs, starts it on the same port with `env` over its settings, and waits until it is ready. */
  async restart(env: Environment = {}): Promise<void> {
    await this.process.stop('SIGTERM', DRAIN_MS);
    this.earlierOutput = this.output;
    this.command = { ...this.command, env: { ...this.command.env, ...env } };
    this.process = new OwnedProcess(this.command, this.watchdog);
    await this.ready();
  }

  /** Drains it and stops it for good. */
  async stop(): Promise<Exit> {
    return this.process.stop('SIGTERM', DRAIN_MS).finally(() => this.watchdog.close());
  }
}
