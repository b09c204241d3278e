import { expect, test } from '@jest/globals';
import { MillraceError } from '@millrace/contracts';
import { waitFor } from '@millrace/testing';
import { PumpRunner } from './pump-runner';
import { Watches } from './watches';

/** Gives the first status that the store is told, and that passes the check. */
function firstStatus({ held = false, outages = 0, thrown = undefined }, check) {
  const statuses = [];
  const lease = { token: 1, report: async (status) => statuses.push(status), release: async () => {} };
  const acquire = async () => (outages-- > 0 ? Promise.reject(new MillraceError('STORE_UNAVAILABLE', 'Down.')) : lease);
  const logger = { info: () => undefined, warn: () => undefined };
  const options: any = { store: { acquire }, logger, retryCapMs: 10, host: () => Promise.reject(thrown) };
  const spec: any = { id: 'capture:a', kind: 'capture', held };
  const runner = new PumpRunner(options, 'holder', new Watches(), spec, false, undefined);
  return waitFor('such a status', () => statuses.find(check)).finally(() => runner.stop());
}

test.each([
  ["an API's reply", { errors: { name: 'is missing' } }],
  ['an object that cannot be text', Object.create(null)],
])('a pump that throws %s shows as failed', async (_, thrown) => {
  const { problem } = await firstStatus({ thrown }, ({ state }) => state === 'Failed');
  expect(problem.code).toBe('UNEXPECTED');
});

test('a held pump that met an outage of the store is held again after it', async () => {
  expect(await firstStatus({ held: true, outages: 1 }, ({ state }) => state === 'Held')).toMatchObject({
    problem: null,
  });
});
