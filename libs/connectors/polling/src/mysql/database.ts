import { MillraceError, type ConnectionAttributes } from '@millrace/contracts';
import { copyCell } from '@millrace/json-columns';
import type { Limits, RowsRead } from '@millrace/postgres-client';
import { ByteWriter, writeValue } from '@millrace/values';
import type { FieldPacket } from 'mysql2';
import type { Clock, EarlierWriters, ResultColumn, SqlDatabase } from '../dialect';
import { refusalOf } from '../query-errors';
import { earlierWriters } from './earlier-writers';
import { serverErrorOf } from './errors';
import { requirePrimary, requireProcessPrivilege } from './requirements';
import { MysqlSession } from './session';
import { mappingOf, quoteName, quoteText, type Mapping } from './types';

const NOT_NULL = 1;

type MysqlColumn = ResultColumn & Pick<Mapping, 'read'>;

function resultColumnOf(field: FieldPacket): MysqlColumn {
  const { name, schema, orgTable: table, orgName: column } = field;
  const { type, read, select = String, sort = String, literal } = mappingOf(field);
  return {
    ...{ name, type, read, literal },
    ...(schema && table && column && { origin: { tableId: JSON.stringify([schema, table]), table, column } }),
    nullable: ((field.flags as number) & NOT_NULL) === 0,
    selected: select(quoteName(name)),
    sorted: sort?.(quoteName(name)),
    spelt: type === 'text' ? `cast(convert(${quoteName(name)} using utf8mb4) as binary)` : undefined,
  };
}

export class MysqlDatabase implements SqlDatabase {
  private constructor(private readonly session: MysqlSession) {}

  static async open(connection: ConnectionAttributes, signal: AbortSignal): Promise<MysqlDatabase> {
    return new MysqlDatabase(await MysqlSession.open(connection, signal));
  }

  async requirePollable(): Promise<void> {
    await requirePrimary(this.session);
    await requireProcessPrivilege(this.session);
  }

  identity(): Promise<unknown> {
    return this.session.texts('select database(), @@server_id');
  }

  /** Only the names of tables can depend on case. */
  async namesLike(): Promise<string[]> {
    const sql = 'select table_name from information_schema.tables where table_schema = database()';
    return (await this.session.texts(sql)).flat() as string[];
  }

  async describe(select: string): Promise<ResultColumn[]> {
    const fields = await this.session.query(`${select}\nlimit 0`).catch((error: unknown) => {
      throw refusalOf(error, serverErrorOf(error)?.sqlState);
    });
    return fields.map(resultColumnOf);
  }

  async keysOf(tableId: string): Promise<string[][]> {
    const [schema, table] = (JSON.parse(tableId) as string[]).map(quoteText);
    const parts = await this.session.texts(`
      select index_name, column_name, nullable from information_schema.statistics
      where table_schema = ${schema} and table_name = ${table} and non_unique = 0
      order by index_name <> 'PRIMARY', index_name, seq_in_index`);
    return [...new Set(parts.map(([index]) => index))]
      .map((name) => parts.filter(([index]) => index === name))
      .filter((key) => key.every(([, column, nullable]) => column && nullable !== 'YES'))
      .map((key) => key.map(([, column]) => column as string));
  }

  async rows(columns: readonly MysqlColumn[], rest: string, { maxRows, maxBytes }: Limits): Promise<RowsRead> {
    const writer = new ByteWriter();
    const ends: number[] = [];
    let count = 0;
    await this.session.query(
      `select ${columns.map(({ selected }) => selected).join()} ${rest} limit ${maxRows}`,
      (cells) => {
        count++;
        if (writer.length >= maxBytes) return;
        writer.uint16(cells.length);
        for (let at = 0; at < cells.length; at++) writeCell(writer, cells[at], columns[at].read);
        ends.push(writer.length);
      },
    );
    const rows = ends.map((end, at) => writer.buffer.subarray(ends[at - 1] ?? 0, end));
    return { rows, bytes: writer.length, isAll: count < maxRows && count === rows.length };
  }

  async clock({ type, timeZone, secondsBack }: Clock): Promise<string> {
    const back = `interval ${secondsBack} second`;
    if (type === 'zoned') return `now(6) - ${back}`;
    const zone = quoteText(timeZone ?? ((await this.session.texts('select @@global.time_zone'))[0][0] as string));
    const local = (time: string): string => `convert_tz(${time}, '+00:00', ${zone})`;
    // In the hour before daylight saving time ends, the clock is yet to go back.
    const earliest = `least(${local('now(6)')}, ${local('now(6) + interval 1 hour')} - interval 1 hour) - ${back}`;
    if ((await this.session.texts(`select ${earliest}`))[0][0] !== null)
      return type === 'date' ? `date(${earliest})` : earliest;
    throw new MillraceError('INVALID_CONFIG', `The server does not know the time zone ${timeZone}.`, {
      path: 'topic.cursorConfiguration.timeZone',
      fix: "Correct it, give an offset such as +02:00, or load the server's time zone tables.",
    });
  }

  earlierWriters(): EarlierWriters {
    return earlierWriters(this.session);
  }

  close(): void {
    this.session.close();
  }
}

function writeCell(writer: ByteWriter, cell: Buffer | null, read: Mapping['read']): void {
  if (!cell || read) return writeValue(writer, cell && read?.(cell));
  copyCell(writer, cell, 0, cell.length);
}
