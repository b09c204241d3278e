import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { OwnedProcess, Watchdog } from '@millrace/local-servers';
import { BUILT_APPS, FULL_SIZE, TEST_SEED } from '@millrace/testing';

/** Long enough to install the servers first. */
const TIMEOUT_MS = 20 * 60_000;

async function chaos(...flags: string[]) {
  const watchdog = new Watchdog('SIGTERM');
  const args = [join(BUILT_APPS, 'chaos/main.js'), ...flags, '--only=postgres'];
  const run = new OwnedProcess({ name: 'chaos', file: process.execPath, args }, watchdog);
  const { code } = await run.exited.finally(() => watchdog.close());
  return { code, output: run.output };
}

test.concurrent(
  'a short run on both routes loses nothing',
  async () => {
    const { code, output } = await chaos(`--seeds=${TEST_SEED}`, '--faults=14');
    expect(output).toMatch(/^14 faults in .*^PASSED/ms);
    expect(code).toBe(0);
  },
  TIMEOUT_MS,
);

(FULL_SIZE ? test.concurrent : test.skip)(
  'apps that acknowledge early are caught, by their audit trail too',
  async () => {
    const { code, output } = await chaos('--acknowledge-early', '--route=direct', '--seeds=1', '--faults=60');
    expect(output).toMatch(/audited_trail has \d+ changes of \w+, and the source made \d+/);
    expect(code).toBe(1);
    rmSync(dirname(/log is (.*)/.exec(output)[1]), { recursive: true });
  },
  TIMEOUT_MS,
);
