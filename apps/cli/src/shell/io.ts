import { EXIT } from './exit-codes';

export type Output = NodeJS.WritableStream & { readonly isTTY?: boolean; readonly columns?: number; rows?: number };

/** All that a command sees of its process, so that a test can run one without starting another. */
export interface Io {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;
  /** From the first call on, Ctrl-C aborts this signal in place of ending the process. A second Ctrl-C ends it. */
  readonly interruption: () => AbortSignal;
}

function catchInterruption(): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (interrupted.signal.aborted ? process.exit(EXIT.interrupted) : interrupted.abort()));
  return interrupted.signal;
}

export function processIo(): Io {
  let interruption: AbortSignal | undefined;
  return {
    get stdin() {
      return process.stdin;
    },
    stdout: process.stdout,
    stderr: process.stderr,
    env: process.env,
    cwd: process.cwd(),
    interruption: () => (interruption ??= catchInterruption()),
  };
}
