import { expect, test } from '@jest/globals';
import { StatusBoard } from './status-board';

function attached(status) {
  const board = new StatusBoard(() => undefined);
  board.attach({ status, report: async () => undefined } as any, 'Running');
  return board;
}

test('a pump is behind from when its last process let go, and takes over none of its stalls', () => {
  const { status } = attached({
    releasedAtMs: 9000,
    backlog: null,
    stalls: { source: { message: '', sinceMs: 7000 } },
  });
  expect(status).toEqual({ state: 'Running', problem: null, waitingFor: null, backlog: { sinceMs: 7000, bytes: 0 } });
});

test('it notes when it goes on after being held, and keeps that through restarts', () => {
  expect(attached({ state: 'Held', resumedAtMs: 1 }).status.resumedAtMs).toBeGreaterThan(1);
  expect(attached({ state: 'Running', resumedAtMs: 1 }).status.resumedAtMs).toBe(1);
});

test('it has failed for as long as either end is silent', () => {
  const board = attached(null);
  for (const end of ['source', 'destination']) board.report({ stalls: { [end]: { message: end, sinceMs: 1 } } });
  board.report({ stalls: { source: null } });
  expect(board.status).toMatchObject({ state: 'Failed', problem: { code: 'STALLED', message: 'destination' } });
  board.report({ stalls: { destination: null } });
  expect(board.status.state).toBe('Running');
});

test('what a failure left waiting shows until the pump has recovered, even if a retry has read nothing yet', () => {
  const backlog = { sinceMs: 1, bytes: 200 };
  const board = attached({ backlog });
  board.setFailure({ code: 'DATABASE_ERROR', message: '', fix: '' });
  board.report({ backlog: null });
  expect(board.status).toMatchObject({ state: 'Failed', backlog });
  board.setFailure(undefined);
  expect(board.status).toMatchObject({ state: 'Running', backlog: null });
});
