import { once } from 'node:events';
import { expect, test } from '@jest/globals';
import { waitFor } from '@millrace/testing';
import { Supervisor } from './supervisor';

// Two captures, so that each of two replicas has one.
const listeners = ['a', 'b'].map((id) => ({ id, captureId: id, started: true }));

function startReplica({ leaseIsFree }) {
  const events = [];
  const store = {
    keepAlive: async (id, _, role) => {
      if (!role) events.push('gave notice');
      return { revision: 1, peers: role ? [id, 'another'] : [] };
    },
    snapshot: async () => ({ revision: 1, listeners, connections: [], syncs: [], topics: [], leased: [] }),
    heldByOthers: async () => new Set(['capture:a', 'capture:b']),
    acquire: async () => (leaseIsFree ? { token: 1, report: async () => {}, release: async () => {} } : null),
  };
  const prepareHost = () => events.push('prepared');
  const host = async ({ signal }) => {
    events.push('ran');
    await once(signal, 'abort');
    events.push('drained');
  };
  const logger = { info: () => undefined, warn: () => undefined };
  const supervisor = new Supervisor({ store, accepts: ['capture'], logger, host, prepareHost } as any);
  supervisor.start();
  return { supervisor, events };
}

test('a replica that stops tells the others before it drains', async () => {
  const { supervisor, events } = startReplica({ leaseIsFree: true });
  await waitFor('its pump to run', () => events.includes('ran')).finally(() => supervisor.stop());
  expect([...new Set(events)]).toEqual(['prepared', 'ran', 'gave notice', 'drained']);
});

test('an heir prepares for a pump while another replica still holds it', async () => {
  const { supervisor, events } = startReplica({ leaseIsFree: false });
  await waitFor('it to prepare', () => events.includes('prepared')).finally(() => supervisor.stop());
  expect(events).not.toContain('ran');
});
