import { MillraceError, type TableShape } from '@millrace/contracts';
import { showTable, type Session } from '@millrace/postgres-client';
import { findPartitions, type CatalogTable } from '../catalog';
import { requireKey, type TableKey } from './table-key';
import type { TableRule } from './topic';

export interface SourceTable extends CatalogTable {
  readonly rule: TableRule;
  readonly partitions: readonly CatalogTable[];
  readonly key: TableKey;
  /** As the stream has it: without generated columns. */
  readonly shape: TableShape;
}

export const OUR_SCHEMAS = /^millrace($|_store$|_runner_)/;

export const isKeyless = ({ shape }: SourceTable): boolean => shape.key.length === 0;

function requireSuitable(table: CatalogTable, { path }: TableRule): void {
  const unsuitable = (why: string, fix?: string): MillraceError =>
    new MillraceError('TABLE_UNSUITABLE', `${showTable(table)} ${why}.`, { path, fix });
  if (table.kind === 'other') throw unsuitable('is not a table, so its changes are not in the log');
  if (!table.logged) throw unsuitable('is not logged', `Run ALTER TABLE ${showTable(table)} SET LOGGED;`);
  if (OUR_SCHEMAS.test(table.schema)) throw unsuitable("is one of Millrace's own");
}

/** From PostgreSQL 18, updates fail on a published table whose replica identity takes in an unpublished column. */
async function requireStreamedIdentity(session: Session, table: CatalogTable, { path }: TableRule): Promise<void> {
  if (table.identity !== 'full' || !table.columns.some(({ generated }) => generated)) return;
  const { strict } = await session.queryOne<{ strict: boolean }>(
    `select current_setting('server_version_num')::int >= 180000 as strict`,
  );
  if (!strict) return;
  throw new MillraceError('TABLE_HAS_NO_KEY', `${showTable(table)} has REPLICA IDENTITY FULL and a generated column.`, {
    path,
    fix: `Run ALTER TABLE ${showTable(table)} REPLICA IDENTITY DEFAULT;`,
  });
}

/** Throws unless the table can be published without harm to the application, and streamed without loss. */
export async function asSourceTable(session: Session, table: CatalogTable, rule: TableRule): Promise<SourceTable> {
  if (table.isPartition) {
    throw new MillraceError('TABLE_UNSUITABLE', `${showTable(table)} is a partition.`, {
      path: rule.path,
      fix: 'Listen to its parent table.',
    });
  }
  const partitions = table.kind === 'partitioned' ? await findPartitions(session, table) : [];
  for (const part of [table, ...partitions]) requireSuitable(part, rule);
  const key = requireKey(table, partitions, rule);
  for (const part of key.columns.length > 0 ? [table, ...partitions] : [])
    await requireStreamedIdentity(session, part, rule);

  const { id, schema, name } = table;
  const columns = table.columns
    .filter(({ generated }) => !generated)
    .map(({ name, type, number }) => ({ name, type, id: String(number) }));
  const keyIndexes = key.columns.map((keyName) => columns.findIndex((column) => column.name === keyName));
  return { ...table, rule, partitions, key, shape: { id, schema, name, columns, key: keyIndexes } };
}
