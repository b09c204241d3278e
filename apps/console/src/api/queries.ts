import type { CallOptions, Page, PageQuery } from '@millrace/api-client';
import {
  MutationCache,
  QueryCache,
  QueryClient,
  type QueryKey,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { toast, toastError } from '../ui/toast';
import { hasStatus, isUnreachable } from './faults';

const LIVE_EVERY_MS = 2000;
/** Figures may be this old before the page admits that it has none. */
const LIVE_TIMEOUT_MS = 10_000;

export const ME = ['me'];

/** Only the answer to `me` decides that the API is gone or the session over. Any sign of either asks it at once. */
export function noticeFailure(error: unknown): void {
  if (isUnreachable(error) || hasStatus(error, 401))
    void queryClient.refetchQueries({ queryKey: ME }, { cancelRefetch: false });
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] !== ME[0] && noticeFailure(error) }),
  mutationCache: new MutationCache({ onError: noticeFailure }),
  defaultOptions: {
    // By default a browser that thinks itself offline would ask nothing, and go on showing what it had.
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 0 },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

/** Reads again, after a write, all that is `live`. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ predicate: ({ meta }) => meta?.live === true });
}

type Read<Data> = (options: CallOptions) => Promise<Data>;

/** Reads once, as for a form. */
export function useRead<Data>(queryKey: QueryKey, read: Read<Data>, enabled = true): UseQueryResult<Data> {
  return useQuery({ queryKey, queryFn: ({ signal }) => read({ signal }), enabled });
}

/** Reads again every few seconds while the page is seen, and after each write. */
export function useLive<Data>(
  queryKey: QueryKey,
  read: Read<Data>,
  everyMs: number | ((data: Data | undefined) => number) = LIVE_EVERY_MS,
): UseQueryResult<Data> {
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => read({ signal, timeoutMs: LIVE_TIMEOUT_MS }),
    refetchInterval: ({ state }) => (typeof everyMs === 'number' ? everyMs : everyMs(state.data)),
    refetchOnWindowFocus: true,
    meta: { live: true },
  });
}

/** A list that grows by a page at a time. */
export function usePages<Item>(
  queryKey: QueryKey,
  read: (page: PageQuery, options: CallOptions) => Promise<Page<Item>>,
  limit: number,
  everyMs?: number,
): UseInfiniteQueryResult<Item[]> {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => read({ cursor: pageParam, limit }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    refetchInterval: everyMs,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    refetchOnWindowFocus: true,
    meta: { live: true },
  });
}

/** A write behind one button: it ends in a toast, either way. */
export function useAction<Input = void>(
  write: (input: Input) => Promise<unknown>,
  done: string,
): UseMutationResult<unknown, Error, Input> {
  return useMutation({
    mutationFn: write,
    onSuccess: () => announce(done),
    onError: (error: Error) => toastError(error),
  });
}

/** Ends a write: waits until the page shows its effect, and says that it is done. */
export async function announce(done: string): Promise<void> {
  await refresh();
  toast(done);
}
