import { stripVTControlCharacters } from 'node:util';
import { expect, test } from '@jest/globals';
import { AppProcess, startProxy, testPostgres, waitFor } from '@millrace/testing';

const PRIVATE = 'a value of a row';

// Each signal makes the next mistake, as a connector's code or a library might.
const MISTAKES = `
  const error = () => Object.assign(new Error(process.env.PRIVATE + '\\n' + process.env.PRIVATE), { detail: process.env.PRIVATE });
  const mistakes = [
    () => { process.emitWarning('Something is odd.'); Promise.reject(error()); },
    () => { throw error(); },
  ];
  process.on('SIGUSR2', () => mistakes.shift()());`;

/** An app that waits for its store, and so has started little. */
async function withApp(preload: string, use: (app: AppProcess) => Promise<void>) {
  const link = await startProxy((await testPostgres()).url);
  link.cut();
  const app = await AppProcess.launch('cli', {
    ...{ PRIVATE, NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(preload)}` },
    ...{ MILLRACE_DATABASE_URL: link.url, MILLRACE_ADMIN_TOKEN: 't'.repeat(32), MILLRACE_SECRET_KEY: 'k'.repeat(32) },
  });
  await waitFor('the app to start', () => app.output.includes('Waiting for the store'), { timeoutMs: 60_000 })
    .then(() => use(app))
    .finally(() => Promise.all([app.stop(), link.close()]));
}

export function logCases() {
  test("is JSON through a warning, a forgotten promise and a crash, and has none of an error's words", () =>
    withApp(MISTAKES, async (app) => {
      app.kill('SIGUSR2');
      await waitFor('the failure to be logged', () => app.output.includes('not handled'));
      expect((await fetch(`${app.url}/healthz`)).status).toBe(200);
      expect(await (await fetch(`${app.url}/metrics`)).text()).toContain('\nmillrace_status_exported 0');
      app.kill('SIGUSR2');
      expect(await app.exited).toEqual({ code: 1, signal: null });

      const lines = app.output
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const stray = (words: string) => ({
        level: 'error',
        msg: expect.stringContaining(words),
        stack: expect.stringMatching(/\n +at /),
      });
      for (const line of [{ level: 'warn', msg: 'Warning: Something is odd.' }, stray('not handled'), stray('crashed')])
        expect(lines).toContainEqual(expect.objectContaining(line));
      expect(app.output).not.toContain(PRIVATE);
    }));

  test('is plain text on a terminal', () =>
    withApp('process.stdout.isTTY = true;', async (app) => {
      expect(stripVTControlCharacters(app.output)).toMatch(
        /^\[[\d:.]+\] INFO: Listening on .*\n\[[\d:.]+\] WARN: Waiting for the store\./,
      );
    }));
}
