import { type ReactNode, useMemo } from 'react';
import { api } from '../api/client';
import { useRead } from '../api/queries';
import { ExpressionScope } from '../filter/expression-field';

const TABLES_READ = 20;

/** Offers the columns of a saved listener's first tables to the expressions inside. They work without, too. */
export function ListenerScope({ name, children }: { name?: string; children: ReactNode }): ReactNode {
  const { data } = useRead(
    ['columns', name],
    (options) => api.listenerTables(name ?? '', { limit: TABLES_READ }, options),
    name !== undefined,
  );
  const scope = useMemo(() => {
    const byName = new Map(data?.items.flatMap(({ columns }) => columns).map((column) => [column.name, column]));
    return { columns: [...byName.values()], isWhole: false };
  }, [data]);
  return <ExpressionScope value={scope}>{children}</ExpressionScope>;
}
