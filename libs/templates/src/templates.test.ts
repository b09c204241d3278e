import { describe, expect, test } from '@jest/globals';
import { actionOf } from '@millrace/contracts';
import { changeOf } from '@millrace/testing';
import fc from 'fast-check';
import { Parameters, compileDocument, compileRequest, compileSql } from './index';
import { joined } from './text';
import { tokenise } from './tokens';
import { compileUrl } from './url';

const TYPES = { Id: 'bigint', Name: 'text', Name2: 'text', 'Is Live': 'boolean', meta: 'jsonb', 'a-b': 'numeric' };
const columns = Object.entries(TYPES).map(([name, type]) => ({ name, type }));
const table = { id: 't', schema: 'public', name: 't', columns, key: [0] };
const scope = { columns, aliases: new Map([['Company Name', 1]]), constants: new Map([['region', 'eu']]) };
const named = (name?: string | null) =>
  changeOf(table, 7, { op: 'insert', after: ['9007199254740993', name, 'two', 't', '{"n": 1.0}', 'NaN'] });

const text = (template, change = named('one')) => joined(tokenise(template, 'f', new Parameters(scope)))(change);
const url = (template, name) => compileUrl(template, 'f', new Parameters(scope))(named(name));
const request = (template, name) => compileRequest(template, 'f', new Parameters(scope))(named(name));
const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'./\\%2eE?#&=@"\r\n ') }));
const forAnyText = (holds) => fc.assert(fc.property(anyText, holds), { seed: 1, numRuns: 300 });

function failure(step) {
  try {
    step();
  } catch (error) {
    return error;
  }
  throw new Error('It did not fail.');
}

describe('a parameter', () => {
  test.each([
    ['@Name2 @Name @{Name}2', 'two one one2'],
    [`@CompanyName @COLUMN('Company Name') @COLUMN('a-b') @IsLive @region`, 'one one NaN true eu'],
    ['ORD@Id @Name@Name2', 'ORD9007199254740993 onetwo'],
    ['info@Name.com root@localhost @Name@example.org a @ b', 'info@Name.com root@localhost one@example.org a @ b'],
    ['@@type @@@Name', '@type @one'],
    [
      '@Op @Version @Modified [@Deleted@DraftVersion@CinchyRecordType@ApprovalState@ModifiedBy]',
      'insert 000000007-00000001 1970-01-01 00:00:00.000007+00 []',
    ],
  ])('is read in %s', (template, expected) => expect(text(template)).toBe(expected));

  test('is not looked for in a value', () => expect(text('@Name', named('@Name2'))).toBe('@Name2'));

  test('is a column before it is the event’s, and is read from the old row of a delete', () => {
    const own = { ...table, columns: [{ name: 'Version', type: 'text' }] };
    const render = joined(tokenise('@Version @Deleted', 'f', new Parameters(own)));
    expect(render(changeOf(own, 0, { op: 'delete', before: ['v2'] }))).toBe('v2 1970-01-01 00:00:00+00');
  });

  test.each([
    ['@name', '@Name'],
    ['?q=name%3D@Nmae', '@Name'],
    ['/@CompanyNme', '@CompanyName'],
  ])('that is unknown, as in %s, is refused with the nearest', (template, nearest) => {
    expect(failure(() => text(template))).toMatchObject({ path: 'f', fix: expect.stringContaining(`${nearest}?`) });
  });

  test('that the source did not send is never taken for NULL', () => {
    expect(failure(() => text('@Name', named(undefined))).code).toBe('VALUES_MISSING');
  });
});

describe('a URL', () => {
  test('keeps its host, its segments and its query, whatever the value', () =>
    forAnyText((name) => {
      const render = () => new URL(`https://api.test/v1${url('a/@Name/z?q=@Name&r=1', name)}`);
      if (['', '.', '..'].includes(name)) return void expect(actionOf(failure(render))).toBe('dead-letter');
      const { host, pathname, searchParams, hash } = render();
      expect([host, hash, ...pathname.split('/').map(decodeURIComponent)]).toEqual([
        'api.test',
        '',
        '',
        'v1',
        'a',
        name,
        'z',
      ]);
      expect([...searchParams]).toEqual([
        ['q', name],
        ['r', '1'],
      ]);
    }));

  test.each([
    ['/a/.@Name', '.'],
    ['/a/%2E@Name/b', '.'],
    ['/a/@Name', null],
  ])('%s is not sent with %j', (template, name) =>
    expect(failure(() => url(template, name)).code).toBe('PARAMETER_UNFIT'),
  );

  test('keeps what was typed', () =>
    expect(url('/ü b/%20%@Name?f=a,b&g=[1]', '2e')).toBe('/%C3%BC%20b/%20%252e?f=a,b&g=%5B1%5D'));

  test.each(['https://@Name.test/', 'https://api.test@Name/', '//@Name/a', '@Name://a/b', '/a#@Name'])(
    '%s is refused',
    (template) => expect(failure(() => url(template, 'x')).code).toBe('INVALID_TEMPLATE'),
  );
});

describe('a request', () => {
  test('holds any value in JSON, in a form and in a header, or is not sent', () =>
    forAnyText((name) => {
      const json = request({ body: '{"a": "<@Name>", "b": @Name, "@type": "x@y.org"}' }, name);
      expect(JSON.parse(json.body)).toEqual({ a: `<${name}>`, b: name, '@type': 'x@y.org' });
      const form = request({ body: 'a=@Name&b=1' }, name);
      expect([form.headers['content-type'], ...new URLSearchParams(form.body)]).toEqual([
        'application/x-www-form-urlencoded',
        ['a', name],
        ['b', '1'],
      ]);
      const header = () => request({ headers: { 'X-Name': '@Name' } }, name).headers['x-name'];
      if ([...name].some((sign) => (sign < ' ' && sign !== '\t') || sign === '\x7f'))
        expect(failure(header).code).toBe('PARAMETER_UNFIT');
      else expect(Buffer.from(header(), 'latin1').toString()).toBe(name);
    }));

  test.each([
    [
      '[@Id, "@Id", @IsLive, @meta, @{a-b}, "@Name", 1.10]',
      '[9007199254740993, "9007199254740993", true, {"n": 1.0}, "NaN", null, 1.10]',
    ],
    [
      { '@Id': ['@Id', 'no. @Id', '@meta', '@@id'] },
      '{"@Id":[9007199254740993,"no. 9007199254740993",{"n": 1.0},"@id"]}',
    ],
  ])('gives the values of %j their types, and every digit', (body, expected) => {
    expect(request({ body }, null).body).toBe(expected);
  });

  test('escapes for XML', () => {
    const { body } = request({ headers: { 'Content-Type': 'text/xml' }, body: '<a b="@Name"/>' }, '"><&');
    expect(body).toBe('<a b="&#34;&#62;&#60;&#38;"/>');
  });

  test.each([
    [{ body: '{@Name: 1}' }, 'f.body'],
    [{ body: { '@{Name}': 1 } }, 'f.body'],
    [{ body: '@Name', headers: { 'content-type': 'multipart/form-data; boundary=x' } }, 'f.body'],
    [{ headers: { Host: '@Name' } }, 'f.headers.Host'],
    [{ headers: { 'content-type': '@Name' } }, 'f.headers.content-type'],
  ])('%j is refused', (template, path) => expect(failure(() => request(template, 'x')).path).toBe(path));
});

describe('a query', () => {
  const sql = (template, dialect) => compileSql(template, 'f', new Parameters(scope), dialect);

  test.each([
    [
      'postgres',
      `select @Name, '@Id', 'a@b.org', "@x", $a$@y$a$, t @> u @@ v -- @z`,
      `select $1, $2, 'a@b.org', "@x", $a$@y$a$, t @> u @@ v -- @z`,
    ],
    [
      'mysql',
      "select @Name, \"@Id\", 'it\\'s ?', `@x`, @@version # @z",
      "select ?, ?, 'it\\'s ?', `@x`, @@version # @z",
    ],
  ])('for %s has placeholders, and its values apart', (dialect, template, expected) => {
    const { text, types, values } = sql(template, dialect);
    expect([text, types, values(named("'; --"))]).toEqual([
      expected,
      ['text', 'bigint'],
      ["'; --", '9007199254740993'],
    ]);
  });

  test.each([`select '%@Name%'`, 'select $1'])('%s is refused', (template) => {
    expect(failure(() => sql(template, 'postgres')).code).toBe('INVALID_TEMPLATE');
  });

  test('that is a tree gains no member from a value', () => {
    const binder = (type, keys) => (value) => ({ type, keys: keys.join('.'), value });
    const render = compileDocument('{"a": [@Id, "@Name"]}', 'f', new Parameters(scope), { parse: JSON.parse, binder });
    expect(render(named('", "$ne": "'))).toEqual({
      a: [
        { type: 'bigint', keys: 'a.0', value: '9007199254740993' },
        { type: 'text', keys: 'a.1', value: '", "$ne": "' },
      ],
    });
  });
});
