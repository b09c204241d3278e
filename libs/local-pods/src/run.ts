import { execFile, type ExecFileOptions } from 'node:child_process';

const TIMEOUT_MS = 15 * 60_000;

/** Gives a command's standard output, and fails with all that it printed. */
export function run(
  [file, ...args]: readonly string[],
  { input = '', ...options }: ExecFileOptions & { input?: string } = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const limits = { timeout: TIMEOUT_MS, maxBuffer: 2 ** 26, encoding: 'utf8' as const };
    const child = execFile(file, args, { ...options, ...limits }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
    // It may end without reading.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
