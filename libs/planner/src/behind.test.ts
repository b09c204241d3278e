import { expect, test } from '@jest/globals';
import { bytesBehind, describeListener, pumpIdsOf } from './index';

const NOW = 1_000_000;
const layout = {
  number: 2,
  topic: { id: 'default' },
  lanes: [{ partition: 0 }],
  startsAt: '',
  earlier: { changes: 0 },
};
const listener: any = { id: 'a', revision: 1, status: 'Enabled', active: true, started: true, captureId: 'db', layout };
const at = (lsn: number) => `0001-${lsn.toString(16).padStart(16, '0')}-00000001`;

const live = (status = {}) => ({ live: true, specRevision: 1, status: { state: 'Running', ...status } });
const dead = (agoMs: number, status = {}) => ({ ...live(status), live: false, heldUntilMs: NOW - agoMs });
const since = (agoMs: number, bytes = 0) => ({ backlog: { sinceMs: NOW - agoMs, bytes } });
const sent = { written: at(5), changes: 10, bytesPerChange: 200 };

function described(reports, topology: any = 'cluster', now = NOW, upSince = 0) {
  const byId = new Map<string, any>(pumpIdsOf(listener, topology).map((id, hop) => [id, reports[hop]]));
  return describeListener(listener, topology, byId, now, upSince);
}

test('a listener is as far behind as the furthest of its pumps, and falls further while nothing is reported', () => {
  expect(described([live(), live({ lagMs: 9000 }), live({ lagMs: 9000 })]).behindMs).toBe(0);
  const reports = [live(since(2000)), live(sent), live(since(7000))];
  expect([NOW, NOW + 5000].map((now) => described(reports, 'cluster', now).behindMs)).toEqual([7000, 12_000]);
  expect(described([live({ stalls: { source: { sinceMs: NOW - 60_000 } } })], 'standalone').behindMs).toBe(60_000);
});

test('a paused sync is behind only once a change waits in its lane', () => {
  const held = live({ state: 'Held', written: at(5), ...since(9000) });
  expect(described([live(), live(sent), held]).behindMs).toBe(0);
  expect(described([live(), live({ written: at(6) }), held]).behindMs).toBe(9000);
});

test.each([
  ['died', (agoMs) => dead(agoMs)],
  ['stopped', (agoMs) => ({ ...dead(0, { releasedAtMs: NOW - agoMs }), heldUntilMs: null })],
  ['never came', () => undefined],
])('a listener whose worker %s is starting at first, and then has failed', (_, reportOf) => {
  const after = (agoMs) =>
    described([live(), live({ ...sent, lanesBegan: { layout: 2, atMs: NOW - agoMs } }), reportOf(agoMs)]);
  expect(after(10_000)).toMatchObject({ state: 'Starting', code: null, behindMs: 10_000 });
  expect(after(31_000)).toMatchObject({
    ...{ state: 'Failed', code: 'UNATTENDED', behindMs: 31_000 },
    message: expect.stringContaining('worker-manager'),
  });
});

test('a listener that is enabled again gives its topic time to get threads', () => {
  const stateWith = (listen) => described([live(), live(listen), dead(900_000)]).state;
  expect(stateWith({ state: 'Held' })).toBe('Starting');
  expect(stateWith({ resumedAtMs: NOW - 1000 })).toBe('Starting');
  expect(stateWith({ resumedAtMs: NOW - 31_000 })).toBe('Failed');
});

test('a standalone that was down has not failed as it starts, but is behind by that time', () => {
  const after = (upMs) => described([dead(900_000)], 'standalone', NOW, NOW - upMs);
  expect(after(1000)).toMatchObject({ state: 'Starting', code: null, behindMs: 900_000 });
  expect(after(31_000)).toMatchObject({ state: 'Failed', code: 'UNATTENDED' });
});

test('bytes wait in the slot, the change topic and the lanes, but a slot that keeps up counts for nothing', () => {
  const progress: any = [{}, { checkpoint: { position: at(1000) } }, {}];
  const capture = { unconfirmedWalBytes: 50_000, written: at(4000) };
  const bytes = (log, listen) => bytesBehind(listener, 'cluster', [log, listen, live()] as any, progress, 3);
  expect(bytes(live(capture), live(sent))).toBe(600);
  expect(bytes(live(capture), dead(1, sent))).toBe(3600);
  expect(bytes(dead(1, capture), dead(1, sent))).toBe(53_600);
  expect(bytesBehind(listener, 'standalone', [live(since(1, 700))] as any, [], 0)).toBe(700);
});
