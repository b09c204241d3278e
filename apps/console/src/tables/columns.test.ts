import { expect, test } from '@jest/globals';
import { HiddenColumns, passedColumns, passing, reading } from './columns';

const table = { columns: ['id', 'email', 'ssn'].map((name) => ({ name, type: 'text' })) };
const fields = (...columns: string[]) => ({ fields: columns.map((column) => ({ column })) });

test('a mask or an exclusion is found, and replaced, under any spelling that the API takes', () => {
  const hidden = new HiddenColumns(table, { excludeColumns: ['[SSN]'], mask: { Email: null } });
  expect([hidden.excludes('ssn'), hidden.excludes('id'), hidden.maskOf('email')]).toEqual([true, false, 'null']);
  expect(hidden.masking('email', 'hash')).toEqual({ mask: { email: 'hash' } });
  expect(hidden.taking('ssn', true)).toEqual({ mask: { Email: null } });
  expect(hidden.taking('email', false)).toEqual({ excludeColumns: ['[SSN]', 'email'] });
});

test('a column that is passed on shows so under any spelling, and ticking one never lets another through', () => {
  const topic = fields('id', 'EMAIL');
  expect([...passedColumns(table, topic)]).toEqual(['id', 'email']);
  expect(passing(table, topic, 'email', false)).toEqual(fields('id'));
  expect(passing(table, fields('id', 'gone'), 'email', true)).toEqual(fields('id', 'gone', 'email'));
  expect(passing(table, topic, 'ssn', true)).toEqual({});
});

test('picking a table keeps the filter, the other settings, and the columns unless they are of another table', () => {
  const picked = { ...table, topic: { cursorConfiguration: { fromClause: 'db.people' } } };
  const topic = { cursorConfiguration: { fromClause: 'people', batchSize: 5 }, filter: 'id > 1' };
  const expected = { ...topic, cursorConfiguration: { fromClause: 'db.people', batchSize: 5 } };
  expect(reading(picked, { ...topic, ...fields('id') })).toEqual({ ...expected, ...fields('id') });
  expect(reading(picked, { ...topic, ...fields('id', 'total') })).toEqual(expected);
});
