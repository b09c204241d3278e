import { expect, test } from '@jest/globals';
import { describeListener, isSameWork, plan, pumpIdsOf, shareOf } from './index';

const layoutOf = (partitions) => ({
  number: 1,
  topic: { id: 'default' },
  lanes: partitions.map((partition) => ({ partition })),
  startsAt: '',
  earlier: { changes: 0, warnings: {} },
});
const listenerOf = (id, overrides = {}): any => ({
  id,
  name: id,
  revision: 1,
  generation: 1,
  sourceType: 'postgres-cdc',
  connectionId: 'source',
  syncName: 'sync',
  status: 'Enabled',
  active: true,
  started: true,
  problem: null,
  route: 'cluster',
  heartbeatIntervalMs: 10_000,
  captureId: 'db',
  topicId: null,
  layout: layoutOf([7]),
  ...overrides,
});
const snapshotOf = (listeners, overrides = {}): any => ({
  revision: 9,
  connections: [
    { id: 'source', revision: 2 },
    { id: 'target', revision: 3 },
  ],
  syncs: [{ name: 'sync', revision: 1, connectionId: 'target' }],
  listeners,
  leased: [],
  latestRequests: {},
  topics: [],
  ...overrides,
});
const summary = (pumps) => pumps.map(({ id, held }) => `${id}${held ? ' held' : ''}`);

test("a database's listeners share one capture, which runs for disabled ones too", () => {
  const listeners = [
    listenerOf('a', { status: 'Disabled' }),
    listenerOf('b', { active: false }),
    listenerOf('c', { route: 'direct' }),
  ];
  expect(summary(plan(snapshotOf(listeners), 'cluster'))).toEqual([
    'listen:a:1 held',
    'deliver:a:1:1:7 held',
    'listen:b:1 held',
    'deliver:b:1:1:7 held',
    'direct:c:1',
    'capture:db',
  ]);
});

test('standalone runs every listener on the direct route', () => {
  expect(summary(plan(snapshotOf([listenerOf('a')]), 'standalone'))).toEqual(['direct:a:1']);
});

test('a listener that was never enabled makes nothing', () => {
  expect(plan(snapshotOf([listenerOf('a', { started: false, status: 'Disabled' })]), 'cluster')).toEqual([]);
});

test("a request restarts its listener's reading, and nothing else", () => {
  const listeners = [listenerOf('a'), listenerOf('b')];
  const before = plan(snapshotOf(listeners), 'cluster');
  const after = plan(snapshotOf(listeners, { revision: 10, latestRequests: { a: 5 } }), 'cluster');
  expect(summary(after.filter((pump, at) => !isSameWork(before[at], pump)))).toEqual(['listen:a:1']);
});

test('a change restarts only the pumps that use what changed', () => {
  const before = plan(snapshotOf([listenerOf('a')]), 'cluster');
  const same = (snapshot) =>
    before.map((pump) =>
      isSameWork(
        pump,
        plan(snapshot, 'cluster').find(({ id }) => id === pump.id),
      ),
    );
  expect(same(snapshotOf([listenerOf('a'), listenerOf('b')], { revision: 10 }))).toEqual([true, true, true]);
  const connections = [
    { id: 'source', revision: 2 },
    { id: 'target', revision: 10 },
  ];
  expect(same(snapshotOf([listenerOf('a')], { revision: 10, connections }))).toEqual([false, false, true]);
});

function described(statuses, listener = listenerOf('a')) {
  const reports = pumpIdsOf(listener, 'cluster').map((id, hop) => [
    id,
    { live: !!statuses[hop], specRevision: 1, status: statuses[hop] },
  ]);
  return describeListener(listener, 'cluster', new Map(reports as any));
}
const running = { state: 'Running' };

test('a listener runs only when every pump on its route does', () => {
  const failed = { state: 'Failed', problem: { code: 'KAFKA_UNAVAILABLE', message: 'Down', fix: 'Start it.' } };
  expect(described([running, running, running]).state).toBe('Running');
  expect(described([running, running, null])).toMatchObject({
    state: 'Starting',
    message: 'Waiting for a thread of worker-manager to take it up.',
  });
  expect(described([failed, running, running])).toMatchObject({ state: 'Failed', message: 'Down. Start it.' });
  expect(described([running, running, running], listenerOf('a', { revision: 2 })).state).toBe('Starting');
});

test('a copy is done only once its end has reached the destination', () => {
  const copied = { ...running, copy: { rows: 5, estimatedRows: 5, endsAt: '7' } };
  expect(described([running, copied, { ...running, written: '6' }]).copy.state).toBe('Running');
  expect(described([running, copied, { ...running, written: '7' }]).copy.state).toBe('Done');
});

test('a paused sync holds deliveries alone, and its listener says so', () => {
  const syncs = [{ name: 'sync', revision: 1, connectionId: 'target', paused: true }];
  expect(summary(plan(snapshotOf([listenerOf('a')], { syncs }), 'cluster'))).toEqual([
    'listen:a:1',
    'deliver:a:1:1:7 held',
    'capture:db',
  ]);
  expect(described([running, running, { state: 'Held' }])).toMatchObject({
    state: 'Running',
    message: expect.stringContaining('paused'),
  });
});

test('renaming a topic restarts nothing, and resizing it restarts the pumps of its listeners', () => {
  const planned = (topic) =>
    plan(snapshotOf([listenerOf('a', { topicId: 't' })], { topics: [{ id: 't', ...topic }] }), 'cluster');
  const before = planned({ name: 'fast', size: 'Small', revision: 1 });
  const same = (topic) => planned(topic).map((pump, index) => isSameWork(before[index], pump));
  expect(same({ name: 'quick', size: 'Small', revision: 5 })).toEqual([true, true, true]);
  expect(same({ name: 'fast', size: 'Large', revision: 5 })).toEqual([false, false, true]);
});

test('changes are pending while any one lane is behind', () => {
  const listener = listenerOf('a', { layout: layoutOf([0, 1]) });
  const reading = { ...running, changes: 30, sent: ['5', '9'] };
  const lanes = (first) => [
    { ...running, changes: 10, written: first },
    { ...running, changes: 15, written: '9' },
  ];
  expect(described([running, reading, ...lanes('4')], listener)).toMatchObject({ changes: 25, pendingChanges: 5 });
  expect(described([running, reading, ...lanes('5')], listener).pendingChanges).toBe(0);
});

test('a disabled listener is stopping until each of its own pumps is held', () => {
  const listener = listenerOf('a', { layout: layoutOf([0, 1]), status: 'Disabled' });
  const held = { state: 'Held' };
  expect(described([running, held, held, running], listener)).toMatchObject({ state: 'Disabled', stopping: true });
  expect(described([running, held, held, held], listener).stopping).toBe(false);
});

test('replicas share the pumps evenly, each pump has one, and most stay where they are when a replica joins', () => {
  const pumps = Array.from({ length: 60 }, (_, index) => `listen:${index}`);
  const sharesOf = (replicas) => replicas.map((replica) => [...shareOf(pumps, replicas, replica)]);
  const [three, four] = [sharesOf(['a', 'b', 'c']), sharesOf(['a', 'b', 'c', 'd'])];
  expect(four.map(({ length }) => length)).toEqual([15, 15, 15, 15]);
  expect(four.flat().sort()).toEqual(pumps.toSorted());
  expect(three.flatMap((share, index) => share.filter((pump) => four[index].includes(pump))).length).toBeGreaterThan(
    35,
  );
});

test('no share is larger than another by more than one', () => {
  for (let count = 0; count < 30; count++) {
    const pumps = Array.from({ length: count }, (_, index) => `listen:${count}:${index}`);
    for (const replicas of ['abc', 'abcd', 'abcdefg'].map((ids) => [...ids])) {
      const shares = replicas.map((replica) => [...shareOf(pumps, replicas, replica)]);
      const sizes = shares.map(({ length }) => length);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      expect(shares.flat().sort()).toEqual(pumps.toSorted());
    }
  }
});

test("a capture joins a topic's event loop for an enabled listener alone", () => {
  const topicOfCapture = (status) =>
    plan(snapshotOf([listenerOf('a', { topicId: 't', status }), listenerOf('b')]), 'cluster').at(-1).topicId;
  expect(['Enabled', 'Disabled'].map(topicOfCapture)).toEqual(['t', 'default']);
});
