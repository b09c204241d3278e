import { expect } from '@jest/globals';
import { pollingConnectors } from '@millrace/connector-polling';
import { changeOf, textTable } from '@millrace/testing';
import { MYSQL, polledTest } from './polled';

/** MySQL's type and a value, and PostgreSQL's. */
export const MYSQL_VALUES = [
  ['tinyint(1)', '2', 'smallint', '2'],
  ['smallint unsigned', '65535', 'integer', '65535'],
  ['int unsigned', '4294967295', 'bigint', '4294967295'],
  ['int(5) zerofill', '42', 'bigint', '42'],
  ['bigint', '-9223372036854775808', 'bigint', '-9223372036854775808'],
  ['bigint unsigned', '18446744073709551615', 'numeric(20,0)', '18446744073709551615'],
  ['decimal(65,30)', `-${'9'.repeat(35)}.5`, 'numeric(65,30)', `-${'9'.repeat(35)}.${'5'.padEnd(30, '0')}`],
  ['decimal(5,0) unsigned', '99999', 'numeric(5,0)', '99999'],
  ['float', '1.2345678', 'real', '1.2345678'],
  ['double', '1.7976931348623157e308', 'double precision', '1.7976931348623157e+308'],
  ['bit(10)', `b'0100000001'`, 'bit(10)', '0100000001'],
  ['bit(64)', '18446744073709551615', 'bit(64)', '1'.repeat(64)],
  ['year', '0', 'smallint', '0'],
  ['date', `'0000-00-00'`, 'date', '-infinity'],
  ['date', `'9999-12-31'`, 'date', '9999-12-31'],
  ['datetime(3)', `'0000-00-00 00:00:00'`, 'timestamp without time zone', '-infinity'],
  ['datetime(6)', `'2024-03-10 02:30:00.120000'`, 'timestamp without time zone', '2024-03-10 02:30:00.12'],
  ['timestamp(6) null', `'2024-01-01 09:00:10'`, 'timestamp with time zone', '2024-01-01 00:00:10+00'],
  ['time(6)', `'-838:59:58.000001'`, 'interval', '-838:59:58.000001'],
  ['varchar(9) character set latin1', `'Grüße €'`, 'text', 'Grüße €'],
  ['varchar(9) collate utf8mb4_bin', `'😀 \\\\ \\t'`, 'text', '😀 \\ \t'],
  ['longtext', `''`, 'text', ''],
  [`enum('b', 'a')`, `'a'`, 'text', 'a'],
  [`set('x', 'y')`, `'x,y'`, 'text', 'x,y'],
  ['binary(3)', `x'00ff'`, 'bytea', '\\x00ff00'],
  ['blob', `''`, 'bytea', '\\x'],
  ['point', 'point(0, 0)', 'bytea', `\\x000000000101000000${'0'.repeat(32)}`],
  ['json', `'{"a": "\\\\u0000", "n": 9007199254740993}'`, 'json', '{"a": "\\u0000", "n": 9007199254740993}'],
];

/** SQL for a table `t` with one row of them all, and one of NULLs. */
export const EVERY_MYSQL_TYPE = `
  set sql_mode = '', time_zone = '+09:00';
  create table t (id int primary key, ${MYSQL_VALUES.map(([type], at) => `c${at} ${type}`)});
  insert into t values (1, ${MYSQL_VALUES.map(([, value]) => value)}), (2, ${MYSQL_VALUES.map(() => 'null')});
  set time_zone = default`;

export function mysqlValues() {
  polledTest(
    MYSQL,
    "each type becomes one of PostgreSQL's that holds it, in a poll and in a lookup",
    async (database, open) => {
      await database.query(EVERY_MYSQL_TYPE);
      const polled = await open({ cursorColumn: 'id', columns: ['*'] });
      const { columns } = (await polled.feed.describe()).shape;
      const rows = [
        ['1', ...MYSQL_VALUES.map(([, , , text]) => text)],
        ['2', ...MYSQL_VALUES.map(() => null)],
      ];
      expect(columns.slice(1).map(({ type }) => type)).toEqual(MYSQL_VALUES.map(([, , type]) => type));
      expect(await polled.copy()).toEqual(rows);

      const lookup = await pollingConnectors.lookups[1].open({
        connection: { url: database.url },
        connectionId: 'c',
        lookup: { query: 'select * from t order by id', columns: columns.map(({ name }) => ({ name })) },
        signal: new AbortController().signal,
      });
      const found = lookup.prepare({ columns: [] })(changeOf(textTable('t', []), 1, { op: 'insert', after: [] }));
      expect(await found.finally(() => lookup.close())).toEqual(rows);
    },
  );

  polledTest(MYSQL, 'keys of every kind are paged in the order that they are compared in', async (database, open) => {
    const keys = {
      [`enum('z', 'm', 'a')`]: [`'z'`, `'m'`, `'a'`],
      'bigint unsigned': ['18446744073709551613', '18446744073709551614', '18446744073709551615'],
      'varbinary(4)': [`x''`, `x'00'`, `x'ff'`],
      'bit(9)': ['1', '48', '256'],
      datetime: [`'0000-00-00'`, `'2020-00-15'`, `'2020-02-31'`],
      'varchar(5) character set latin1': [`'a'`, `'B'`, `'é'`],
    };
    for (const [type, values] of Object.entries(keys)) {
      await database.query(`
        set sql_mode = 'ALLOW_INVALID_DATES'; drop table if exists t; create table t (id ${type}, v int, at int, primary key (id, v));
        insert into t values ${values.flatMap((value) => [1, 2].map((v) => `(${value}, ${v}, 1)`))}`);
      const polled = await open({ batchSize: 2 });
      const rows = await polled.copy();
      expect([type, rows.length, (await polled.feed.rows.find(rows)).rows.length]).toEqual([type, 6, 6]);
    }
  });
}
