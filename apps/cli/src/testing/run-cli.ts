import { PassThrough } from 'node:stream';
import type { ExitCode } from '../shell/exit-codes';
import { run } from '../shell/run';

export interface CliOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly cwd?: string;
  /** What standard input holds. */
  readonly input?: string;
  /** Whether the three streams pass for a terminal. */
  readonly tty?: boolean;
}

export interface CliResult {
  readonly code: ExitCode;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunningCli {
  /** So far. */
  readonly output: { stdout: string; stderr: string };
  readonly ended: Promise<CliResult>;
  /** As Ctrl-C does. */
  interrupt(): Promise<CliResult>;
}

/** Starts a command in this process. It inherits no variable. */
export function startCli(argv: readonly string[], options: CliOptions = {}): RunningCli {
  const { env = {}, cwd = process.cwd(), input = '', tty = false } = options;
  const [stdin, stdout, stderr] = [0, 1, 2].map(() =>
    Object.assign(new PassThrough({ encoding: 'utf8' }), tty && { isTTY: true, columns: 120, rows: 40 }),
  );
  const output = { stdout: '', stderr: '' };
  stdout.on('data', (text: string) => (output.stdout += text));
  stderr.on('data', (text: string) => (output.stderr += text));
  stdin.end(input);
  const interrupted = new AbortController();
  const ended = run(argv, { stdin, stdout, stderr, env, cwd, interruption: () => interrupted.signal }).then(
    (code) => new Promise<CliResult>((resolve) => setImmediate(() => resolve({ code, ...output }))),
  );
  const interrupt = (): Promise<CliResult> => {
    interrupted.abort();
    return ended;
  };
  return { output, ended, interrupt };
}

export const runCli = (argv: readonly string[], options?: CliOptions): Promise<CliResult> =>
  startCli(argv, options).ended;
