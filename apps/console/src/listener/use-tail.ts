import { followTail, type TailChange } from '@millrace/api-client';
import { useEffect, useState } from 'react';
import { api } from '../api/client';
import { noticeFailure } from '../api/queries';

export const TAIL_LENGTH = 100;
const RETRY_MS = 3000;

export interface Tail {
  /** Newest first. `number` counts up, since several changes may share a position. */
  readonly changes: readonly { readonly number: number; readonly change: TailChange }[];
  readonly received: number;
  readonly skipped: number;
  readonly message: string | null;
  readonly error?: unknown;
}

const EMPTY: Tail = { changes: [], received: 0, skipped: 0, message: null };

/** The latest changes of a listener. After a failure it goes on from where it was. */
export function useTail(listener: string, all: boolean): Tail {
  const [tail, setTail] = useState(EMPTY);
  useEffect(() => {
    const stop = new AbortController();
    let cursor: string | undefined;
    let retry: number | undefined;
    const follow = async (): Promise<void> => {
      try {
        for await (const { items, next, skipped, message } of followTail(api, listener, { all, cursor }, stop.signal)) {
          cursor = next;
          setTail(({ changes, received, ...earlier }) => {
            const news = items.map((change, index) => ({ number: received + index, change })).reverse();
            const kept = [...news, ...changes].slice(0, TAIL_LENGTH);
            return { changes: kept, received: received + items.length, skipped: earlier.skipped + skipped, message };
          });
        }
      } catch (error) {
        noticeFailure(error);
        setTail((earlier) => ({ ...earlier, error }));
        retry = window.setTimeout(() => void follow(), RETRY_MS);
      }
    };
    void follow();
    return () => {
      stop.abort();
      clearTimeout(retry);
      setTail(EMPTY);
    };
  }, [listener, all]);
  return tail;
}
