import {
  BEFORE_ALL,
  type Position,
  RECENT_CHANGES,
  type SeenChange,
  type SeenChanges,
  type TailWindow,
} from '@millrace/contracts';
import { foreignCursor } from '../resources/page';

/** How far a reader has come: the counts of one attempt of the pump, and the latest position in any. */
export interface TailPlace {
  readonly generation: number;
  readonly token: number;
  readonly passed: number;
  readonly dropped: number;
  readonly position: Position;
}

/** For a reader that has had no window yet. */
const UNBEGUN = 'start';
const CURSOR = /^(\d{1,15}) (\d{1,15}) (\d{1,15}) (\d{1,15}) ([ -~]{0,200})$/;

export function cursorOf(place: TailPlace | undefined): string {
  if (!place) return UNBEGUN;
  const { generation, token, passed, dropped, position } = place;
  return Buffer.from([generation, token, passed, dropped, position].join(' ')).toString('base64url');
}

export function placeOf(cursor: string | undefined): TailPlace | undefined {
  if (!cursor || cursor === UNBEGUN) return undefined;
  const parts = CURSOR.exec(Buffer.from(cursor, 'base64url').toString());
  if (!parts) throw foreignCursor();
  const [generation, token, passed, dropped] = parts.slice(1).map(Number);
  return { generation, token, passed, dropped, position: parts[5] };
}

export interface Sighted {
  readonly change: SeenChange;
  readonly passed: boolean;
}

export interface News {
  /** Oldest first. */
  readonly changes: readonly Sighted[];
  readonly skipped: number;
  readonly place: TailPlace;
}

const byPosition = (a: Sighted, b: Sighted): number => (a.change.position < b.change.position ? -1 : 1);

/** What a window has for a reader at a place. One that has just come gets the last few changes, and has missed none. */
export function newsIn(window: TailWindow, generation: number, from: TailPlace | undefined, all: boolean): News {
  const seenUpTo = from?.generation === generation ? from.position : BEFORE_ALL;
  const since = (kind: 'passed' | 'dropped', { total, changes }: SeenChanges): [SeenChange[], number] => {
    if (!from) return [changes.slice(-RECENT_CHANGES), 0];
    const isSameAttempt = from.token === window.token;
    const count = total - (isSameAttempt ? from[kind] : 0);
    const kept = changes.slice(Math.max(0, changes.length - count));
    // A pump that starts again reads anew what it had yet to deliver.
    const fresh = isSameAttempt ? kept : kept.filter(({ position }) => position > seenUpTo);
    return [fresh, fresh.length < kept.length ? 0 : Math.max(0, count - kept.length)];
  };
  const kinds = all ? (['passed', 'dropped'] as const) : (['passed'] as const);
  const found = kinds.map((kind) => since(kind, window[kind]));
  const latest = [window.passed, window.dropped].map(({ changes }) => changes.at(-1)?.position ?? BEFORE_ALL);
  return {
    changes: found.flatMap(([changes], at) => changes.map((change) => ({ change, passed: at === 0 }))).sort(byPosition),
    skipped: found.reduce((sum, [, skipped]) => sum + skipped, 0),
    place: {
      generation,
      token: window.token,
      passed: window.passed.total,
      dropped: window.dropped.total,
      position: [seenUpTo, ...latest].sort()[2],
    },
  };
}
