import type { Listener } from '@millrace/api-client';
import type { UseQueryResult } from '@tanstack/react-query';
import { api } from '../api/client';
import { useLive } from '../api/queries';
import { History } from './history';

/** Above this many listeners the list is read less often, to spare the API. */
const MANY = 200;

export const seen = new History();

// Each answer has its time, so that the charts move on even when nothing else has changed.

export function useListeners(): UseQueryResult<{ listeners: readonly Listener[]; at: number }> {
  return useLive(
    ['watch'],
    async (options) => {
      const answer = { listeners: await api.listeners.all(options), at: Date.now() };
      seen.recordAll(answer.listeners, answer.at);
      return answer;
    },
    (data) => (data && data.listeners.length > MANY ? 5000 : 2000),
  );
}

export function useListener(name: string): UseQueryResult<{ listener: Listener; at: number }> {
  return useLive(['watch', name], async (options) => {
    const answer = { listener: await api.listeners.get(name, options), at: Date.now() };
    seen.record(answer.listener, answer.at);
    return answer;
  });
}
