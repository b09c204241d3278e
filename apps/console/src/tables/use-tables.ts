import { allOf, type DiscoveredTable } from '@millrace/api-client';
import { keepPreviousData, useInfiniteQuery, type UseInfiniteQueryResult } from '@tanstack/react-query';
import { api } from '../api/client';
import type { Attachment } from '../connections/attachment';

const PAGE = 100;

export interface Tables {
  readonly items: readonly DiscoveredTable[];
  readonly total: number;
  readonly sourceType: string;
}

/** A connection's tables that match the search, a page at a time. */
export function useTables({ name, draft }: Attachment, search: string): UseInfiniteQueryResult<Tables> {
  return useInfiniteQuery({
    queryKey: ['tables', name, draft, search],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.connectionTables(name, { draft, search: search || undefined, cursor, limit: PAGE }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => ({
      items: pages.flatMap(({ items }) => items),
      total: pages[0].total,
      sourceType: pages[0].eventConnectorType,
    }),
    placeholderData: keepPreviousData,
  });
}

export function allTables({ name, draft }: Attachment, search: string): Promise<DiscoveredTable[]> {
  return allOf((page) => api.connectionTables(name, { ...page, draft, search }));
}
