import {
  MillraceError,
  problemOf,
  keyNamesOf,
  type JsonObject,
  type MirrorTable,
  type OpenMirrorReader,
  type OpenSourceReader,
  type Problem,
  type SourceTables,
  type SyncConfig,
  type TableShape,
} from '@millrace/contracts';
import { Session, quoteName, showTable } from '@millrace/postgres-client';
import { findTable, findTablesById, isSameSet, type CatalogTable, type UniqueKey } from '../catalog';
import { ownRows } from '../destination/own-rows';
import { targetName } from '../destination/target-name';
import { findListenerTables } from '../source/listener-tables';
import { sourceSessionOptions } from '../source/source-session';
import { requireKeyHolds } from '../source/table-key';
import { advanceSequences } from './advance-sequences';
import { readSequences } from './sequences';
import { TableRows } from './table-rows';

const indexOn = ({ uniqueKeys }: CatalogTable, names: readonly string[]): UniqueKey | undefined =>
  uniqueKeys.find(({ columns }) => isSameSet(columns, names));

async function sourceTables(session: Session, topic: JsonObject): Promise<SourceTables> {
  const { tables, refusals } = await findListenerTables(session, topic);
  const fatal = refusals.find(({ rule }) => rule.name !== null);
  if (fatal) throw fatal.error;
  const reasons = new Map(refusals.flatMap(({ tableId, error }) => (tableId ? [[tableId, problemOf(error)]] : [])));
  const refused = await findTablesById(session, [...reasons.keys()]);
  return {
    tables: tables.map((table) =>
      Object.assign(
        new TableRows(session, {
          table,
          index: indexOn(table, table.key.columns),
          shape: table.shape,
          condition: 'true',
        }),
        {
          estimatedRows: table.estimatedRows,
          requireKeyHolds: () => requireKeyHolds(session, table, table.key, table.rule.path),
        },
      ),
    ),
    refused: refused.map(({ id, schema, name }) => ({ schema, name, problem: reasons.get(id) as Problem })),
  };
}

export const openSourceReader: OpenSourceReader = async (connection, topic, signal) => {
  const session = await Session.open(connection, sourceSessionOptions(signal));
  return {
    tables: () => sourceTables(session, topic),
    sequences: (table) => readSequences(session, table.id),
    close: session.close,
  };
};

async function requireTarget(session: Session, sync: SyncConfig, shape: TableShape): Promise<CatalogTable> {
  const name = targetName(sync.destination, shape);
  const table = await findTable(session, name);
  if (table) return table;
  throw new MillraceError('DESTINATION_MISMATCH', `The destination has no table ${showTable(name)}.`, {
    fix: 'If it is new, try again once the listener has copied it. If it was dropped, reset the listener.',
  });
}

async function mirrorTable(session: Session, sync: SyncConfig, sent: TableShape): Promise<MirrorTable> {
  const table = await requireTarget(session, sync, sent);
  const wanted = keyNamesOf(sent);
  const index = indexOn(table, wanted);
  if (!index) {
    throw new MillraceError(
      'DESTINATION_MISMATCH',
      `The destination's table ${showTable(table)} has no unique key on (${wanted.join(', ')}).`,
    );
  }
  const constants = sent.columns.filter(({ constant }) => constant !== undefined).map(({ name }) => name);
  const key = index.columns.filter((name) => !constants.includes(name));
  const { onDropped } = sync.rules;
  const condition =
    ownRows(sent) + (typeof onDropped === 'object' ? ` and t.${quoteName(onDropped.expire)} is null` : '');
  const { id, schema, name } = table;
  return {
    id,
    schema,
    name,
    columns: table.columns,
    key,
    parents: table.parents,
    rows: (names) => {
      const columns = names.flatMap((chosen) => table.columns.filter((column) => column.name === chosen));
      const shape = { id, schema, name, columns, key: key.map((column) => names.indexOf(column)) };
      return new TableRows(session, { table, index, shape, condition });
    },
  };
}

export const openMirrorReader: OpenMirrorReader = async (connection, sync, signal) => {
  // With the source's settings, so that both ends spell types and values alike.
  const session = await Session.open(connection, sourceSessionOptions(signal));
  return {
    table: (shape) => mirrorTable(session, sync, shape),
    advanceSequences: async (shape, atSource) =>
      advanceSequences(session, await requireTarget(session, sync, shape), atSource),
    close: session.close,
  };
};
