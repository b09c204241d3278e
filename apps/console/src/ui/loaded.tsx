import type { UseQueryResult } from '@tanstack/react-query';
import { LoaderCircle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { ErrorNotice } from './notice';
import './loaded.css';

export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spin" />
      {children}
    </p>
  );
}

type Query<Data> = Pick<UseQueryResult<Data>, 'data' | 'error' | 'isFetching' | 'errorUpdateCount'> & {
  readonly refetch: () => unknown;
};

/** A query that has never had data forgets its error during each new try, which would make a page flicker. */
export function useLastError({ data, error, errorUpdateCount }: Query<unknown>): Error | null {
  const [last, setLast] = useState(error);
  if (error && error !== last) setLast(error);
  return error ?? (data === undefined && errorUpdateCount > 0 ? last : null);
}

/** Shows a query's data only while its latest answer was good, so that old figures never pass for new. */
export function Loaded<Data>(props: { query: Query<Data>; children: (data: Data) => ReactNode }): ReactNode {
  const { query, children } = props;
  const error = useLastError(query);
  if (!error) return query.data === undefined ? <Loading /> : children(query.data);
  const retry = (
    <Button small busy={query.isFetching} onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return <ErrorNotice error={error} actions={retry} />;
}
