import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { createDatabase, startProxy, testPostgres, waitFor } from '@millrace/testing';
import { ByteWriter, FIRST_CELL, cellEnd, readValues, rowOf } from '@millrace/values';
import fc from 'fast-check';
import {
  ReplicationStream,
  Script,
  Session,
  endpointOf,
  parseTableName,
  showTable,
  writeCopyLine,
  writeRowOfCopyLine,
} from './index';
import { MessageSplitter } from './message-splitter';

describe('names', () => {
  test.each([
    ['orders', 'public', 'orders'],
    [' Shop.ORDERS ', 'shop', 'orders'],
    ['"My-App"."Order.Line"', 'My-App', 'Order.Line'],
    ['"a ""b"""', 'public', 'a "b"'],
  ])('%s is read as SQL reads it', (text, schema, name) => {
    expect(parseTableName(text, 'table')).toEqual({ schema, name });
    expect(parseTableName(showTable({ schema, name }), 'table')).toEqual({ schema, name });
  });

  test.each(['', 'a.b.c', 'a.', '"open', 'x'.repeat(64), 'a\0'])('%j is refused', (text) => {
    expect(() => parseTableName(text, 'table')).toThrow(/not a PostgreSQL name/);
  });
});

describe('URLs', () => {
  test('TLS is tried for another host, and checked when it is asked for', () => {
    const modes = ['127.0.0.1/d', 'db.example/d', 'db.example/d?sslmode=require'].map(
      (rest) => endpointOf({ url: `postgres://u@${rest}` }).tls,
    );
    expect(modes).toEqual(['off', 'prefer', 'verify']);
  });

  test.each([
    'postgres://u:hunter2@h/d?sslkey=/x',
    'mysql://u:hunter2@h/d',
    'postgres://u:hunter2#@h/d',
    'postgres://u:hunter2%@h/d',
  ])('%s is refused without being quoted', (url) => {
    expect(() => endpointOf({ url })).toThrow(/^The URL (?!.*hunter2)/);
  });
});

test('messages are found however the reads fall', () => {
  fc.assert(
    fc.property(
      fc.array(fc.uint8Array({ maxLength: 12 })),
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      (bodies, sizes) => {
        const stream = Buffer.concat(bodies.flatMap((body) => [Buffer.from([100, 0, 0, 0, body.length + 4]), body]));
        const found = [];
        const splitter = new MessageSplitter((_type, bytes, start, end) => found.push([...bytes.subarray(start, end)]));
        for (let at = 0, read = 0; at < stream.length; read++)
          splitter.push(stream.subarray(at, (at += sizes[read % sizes.length])));
        expect(found).toEqual(bodies.map((body) => [...body]));
      },
    ),
    { seed: 4, numRuns: 300 },
  );
});

describe('on a server', () => {
  let database, session;
  beforeAll(async () => {
    database = await createDatabase((await testPostgres()).url);
    await database.query(
      `create table t (n serial, a text, b text); alter database ${database.name} set standard_conforming_strings = off`,
    );
    session = await Session.open({ url: database.url });
  }, 600_000);
  afterAll(async () => {
    session.close();
    await database.drop();
  });

  function scriptOf(rows) {
    const script = new Script();
    script.sql('truncate t;');
    const data = script.copyInto('t (a, b)', 0);
    for (const row of rows.map(rowOf)) {
      writeCopyLine(data, row, Uint8Array.of(1, 1));
      script.sql('insert into t (a, b) values (');
      script.literal(row, FIRST_CELL);
      script.sql(',');
      script.literal(row, cellEnd(row, FIRST_CELL));
      script.sql(');');
    }
    return script;
  }

  describe('a short task', () => {
    const pidOf = async (task) => (await task.queryOne('select pg_backend_pid() as pid')).pid;
    const run = (work, options = {}, url = database.url) => Session.with({ url }, options, work);

    test('gets the connection of the one before it, without what that one left there', () =>
      waitFor('two tasks that follow each other closely', async () => {
        const pid = await run(
          async (task) => {
            await task.query('select pg_advisory_lock(7); create temporary table left_over ()');
            return pidOf(task);
          },
          { settings: { search_path: 'pg_catalog', timezone: 'Asia/Tokyo' } },
        );
        const found = await run((task) =>
          task.queryOne(`select pg_backend_pid() as pid, current_setting('search_path') as path,
            current_setting('timezone') as zone, to_regclass('left_over') as table,
            exists (select from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()) as locked`),
        );
        expect(found).toEqual({ pid, path: '"$user", public', zone: 'UTC', table: null, locked: false });
        return true;
      }));

    test('logs in anew after a failure, an open transaction or an ended connection, and when it asks to', async () => {
      const pids = [];
      const note = async (task) => pids.push(await pidOf(task));
      await expect(run((task) => note(task).then(() => task.query('select 1 / 0')))).rejects.toThrow();
      await run((task) => note(task).then(() => task.query('begin')));
      await run(note);
      await database.query('select pg_terminate_backend($1, 5000)', [pids.at(-1)]);
      await run(note);
      await run(note, { fresh: true });
      expect(new Set(pids).size).toBe(5);
    });

    test('leaves no connection for long, and none to another login', async () => {
      const pid = await run(pidOf);
      const stranger = Object.assign(new URL(database.url), { username: 'nobody_here' }).href;
      await expect(run(pidOf, {}, stranger)).rejects.toMatchObject({ code: 'LOGIN_REFUSED' });
      await waitFor('the connection to end', async () => {
        return (await database.query('select from pg_stat_activity where pid = $1', [pid])).length === 0;
      });
    });
  });

  test('any text goes in by COPY and by literal, and comes out the same', async () => {
    const awkward = fc.constantFrom(
      '\\',
      "'",
      '\t',
      '\n',
      '\r',
      '\b',
      '\f',
      '\v',
      'N',
      '.',
      '0',
      ';',
      '--',
      '\uFEFF',
      '😀',
    );
    const value = fc.option(fc.string({ unit: awkward }));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(value, value), { minLength: 1 }), async (rows) => {
        await session.run(scriptOf(rows));
        const read = [];
        await session.copyOut('copy (select a, b from t order by n) to stdout', (line) => {
          const writer = new ByteWriter(1);
          writeRowOfCopyLine(writer, line, 2);
          read.push(readValues(writer.finish()));
        });
        expect(read).toEqual([...rows, ...rows]);
        expect((await database.query('select a, b from t order by n')).map(Object.values)).toEqual(read);
      }),
      { seed: 5, numRuns: 60 },
    );
  });

  test('a script that fails leaves nothing behind, and the session usable', async () => {
    await session.run(scriptOf([['kept', null]]));
    await expect(session.run(scriptOf([['\u00001', null]]))).rejects.toThrow(/0x00/);
    expect(await session.query('select distinct a from t')).toEqual([{ a: 'kept' }]);
  });

  test('a silent replication stream ends, even where the server has no timeout', async () => {
    const proxy = await startProxy(database.url);
    const through = await Session.open({ url: proxy.url });
    proxy.freeze();
    const onError = jest.fn();
    jest.useFakeTimers();
    const stream = new ReplicationStream(through, 'select 1', 0, { onError } as any);
    jest.advanceTimersByTime(6 * 60_000);
    stream.close();
    jest.useRealTimers();
    await proxy.close();
    expect(onError.mock.calls[0]).toEqual([expect.objectContaining({ message: expect.stringContaining('silent') })]);
  });

  test('a replication stream gives no message after one that could not be read', async () => {
    const replication = await Session.open({ url: database.url });
    const given = [];
    const onMessage = (bytes, start, end) => {
      if (given.push(bytes.toString('utf8', start, end)) === 1) throw new Error('Unreadable.');
    };
    const [onError, onRead] = [jest.fn(), () => true];
    new ReplicationStream(replication, 'select pg_sleep(1)', 0, { onMessage, onError, onRead } as any);
    // Two reads that wait in a paused socket.
    replication.socket.pause();
    for (const text of 'ab') replication.socket.push(Buffer.from(`d\0\0\0\x1ew${'\0'.repeat(24)}${text}`));
    replication.socket.resume();
    await waitFor('the failure', () => onError.mock.calls.length > 0);
    expect(given).toEqual(['a']);
  });

  test('a server that falls silent ends the wait at its deadline', async () => {
    const proxy = await startProxy(database.url);
    const through = await Session.open({ url: proxy.url });
    proxy.freeze();
    await expect(through.query('select 1', [], 200)).rejects.toMatchObject({
      code: 'DATABASE_UNREACHABLE',
      message: expect.stringContaining('no answer'),
    });
    await proxy.close();
  });
});
