import { expect } from '@jest/globals';
import { blocksOf, startHttpServer } from '@millrace/testing';
import { arrives } from '../shaping/outcomes';
import { directOrLong } from '../support/coverage';
import { eventually } from '../support/eventually';
import { runJob } from '../support/jobs';
import { Listener } from '../support/listener';
import type { Rig } from '../support/rig';
import { directory, enrich } from './lookup-support';

const AWKWARD = 'A&B "Sons"/Ü?#';

export function enrichCases(rig: Rig) {
  rig.test("lookup: the manual's companies are enriched, by one call for each", async (scene) => {
    const { api, source } = scene;
    const [table, connection, sync, config] = blocksOf('docs/lookups.md').map(({ code }) => code);
    const server = await startHttpServer(({ url, headers, body }) => {
      if (url.pathname === '/v1/token')
        return new URLSearchParams(body).get('client_secret') === 's3cr&t' ? { json: { access_token: 'T' } } : {};
      if (headers.authorization !== 'Bearer T') return { status: 401 };
      const name = url.searchParams.get('name');
      return { json: { matches: [{ employees: name.length, office: { address: `1 ${name} Way` } }] } };
    });
    scene.own(() => server.close());
    await source.query(`${table} insert into companies values (1, 'Old')`);
    await api.put('/v1/connections/crm', { type: 'postgres', url: source.url });
    await api.put('/v1/connections/directory', connection.replace('https://api.example.com', server.url));
    await api.put('/v1/syncs/enrich-companies', sync);
    const ends = { source, table: 'companies', target: source, into: 'companies' };
    const listener = new Listener(api, 'companies', ends, JSON.parse(config));
    await listener.save();
    scene.repair(() => api.delete(listener.path));
    await listener.shows({ state: 'Running' });

    // Each row's own write is in the log before the next row, so an echo would be called before that row is.
    for (const [id, name] of [
      [2, AWKWARD],
      [3, 'Acme'],
    ]) {
      await source.query('insert into companies values ($1, $2)', [id, name]);
      await listener.delivers(`"Cinchy Id" = ${id} and address is not null`);
    }
    const names = server.requests.flatMap(({ url }) => url.searchParams.getAll('name'));
    expect(names).toEqual([AWKWARD, 'Acme']);
    await runJob(listener, 'backfill');
    await arrives(listener, 'select "Company Name", employees, address from companies order by "Cinchy Id"', [
      ['Old', 3, '1 Old Way'],
      [AWKWARD, 14, `1 ${AWKWARD} Way`],
      ['Acme', 4, '1 Acme Way'],
    ]);
    const shown = await Promise.all(['/v1/syncs/enrich-companies', '/v1/changes'].map((path) => api.get(path)));
    expect(JSON.stringify(shown)).not.toContain('s3cr');
    expect(await api.get(`${listener.path}/explain`)).toMatchObject({
      tables: [{ apply: { strategy: 'enrich' }, lookup: { reads: ['Company Name'], fills: ['employees', 'address'] } }],
    });
  });

  rig.test('lookup: an answer with a time in it triggers no call, and other listeners see it', async (scene) => {
    await scene.source.query(`
      create table t (id int primary key, "Name" text, "Name2" text, said text, at timestamptz, edits int default 0);
      create function count_edit() returns trigger language plpgsql as 'begin new.edits = old.edits + 1; return new; end';
      create trigger edit before update on t for each row execute function count_edit()`);
    const { server, connection } = await directory(scene, ({ target, body }) => ({
      json: { said: `${target} ${body}`, at: new Date().toISOString() },
    }));
    const columns = [{ name: 'said' }, { name: 'at', type: 'timestamptz' }];
    const lookup = { connection, path: '/@Name2/@Name', body: { '@type': '@Name', n: '@id' }, columns };
    const [listener, mirror] = await Promise.all([enrich(scene, { lookup }), scene.mirror()]);
    for (const id of [1, 2]) {
      await scene.source.query(`insert into t values ($1, $2, 'second')`, [id, AWKWARD]);
      await listener.delivers(`id = ${id} and at is not null`);
    }
    expect(server.requests).toHaveLength(2);
    await arrives(listener, 'select said, edits from t where id = 1', [
      ['/second/A%26B%20%22Sons%22%2F%C3%9C%3F%23 {"@type":"A&B \\"Sons\\"/Ü?#","n":1}', 1],
    ]);
    await mirror.converges();
  });

  directOrLong(rig)("lookup: enriching neither overwrites nor misses the application's writes", async (scene) => {
    const { source } = scene;
    await source.query(`
      create table t (id int primary key, name text, size int, city text, note text);
      alter table t replica identity full`);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const { connection, asked } = await directory(scene, async ({ url }) => {
      await held;
      return { json: { size: url.searchParams.get('q').length, city: `${url.searchParams.get('q')}ville` } };
    });
    const lookup = { connection, path: '?q=@name', columns: [{ name: 'size', type: 'int' }, { name: 'city' }] };
    const listener = await enrich(scene, { lookup }, { listener: { topic: { table: 't', filter: 'CHANGED(name)' } } });
    const neighbour = await scene.mirror();
    await source.query(`insert into t (id, name) values (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e')`);
    await eventually('the calls', async () => expect(new Set(asked()).size).toBe(5));
    await source.query(`
      update t set name = 'renamed' where id = 1; update t set size = 99 where id = 2;
      update t set note = 'kept' where id = 3; delete from t where id = 4`);
    // Another sync of the table flows while the calls hang.
    await neighbour.converges();
    const lock = await scene.begin(source, `update t set size = 77 where id = 5`);
    release();
    await listener.delivers(`id = 3 and city is not null`);
    await source.query(`update t set note = 'free' where id = 2`);
    await lock.commit();
    await arrives(listener, 'select * from t order by id', [
      [1, 'renamed', 7, 'renamedville', null],
      [2, 'b', 99, 'bville', 'free'],
      [3, 'c', 1, 'cville', 'kept'],
      [5, 'e', 77, 'eville', null],
    ]);
  });

  directOrLong(rig)(
    'lookup: an answer is written though its row has changed in a way that brings no other',
    async (scene) => {
      const { source } = scene;
      await source.query(
        'create table t (id int primary key, status text, said text); alter table t replica identity full',
      );
      const { connection } = await directory(scene, ({ url }) => ({ json: { said: url.searchParams.get('q') } }));
      const lookup = { connection, path: '?q=@status', columns: [{ name: 'said' }] };
      const topic = { table: 't', filter: `New.[status] = 'Ready'` };
      const listener = await enrich(scene, { lookup }, { listener: { topic } });
      await source.query(`insert into t values (1, 'Ready'); update t set status = 'Done'`);
      await arrives(listener, 'select * from t', [[1, 'Done', 'Ready']]);
    },
  );

  directOrLong(rig)(
    'lookup: an answer replaces the one before a restart, and follows its row to a new key',
    async (scene) => {
      const { source } = scene;
      await source.query(
        'create table t (id int primary key, status text, said text); alter table t replica identity full',
      );
      let release;
      const held = new Promise((resolve) => (release = resolve));
      const { connection, asked } = await directory(scene, async ({ url }) => {
        if (url.searchParams.get('q') === 'go again') await held;
        return { json: { said: url.searchParams.get('q') } };
      });
      const lookup = { connection, path: '?q=@status', columns: [{ name: 'said' }] };
      const topic = { table: 't', filter: `CHANGED(status) AND status LIKE 'go%'` };
      const listener = await enrich(scene, { lookup }, { listener: { topic } });
      // All the changes are made before any is answered.
      await listener.disable();
      await source.query(
        `insert into t values (1, 'go'), (2, 'go'), (3, 'wait'); update t set id = id + 10 where id > 1`,
      );
      await source.query('update t set id = 22 where id = 12');
      await source.query(`update t set status = 'go again' where id = 1`);
      await listener.patch({ status: 'Enabled' });
      await listener.delivers(`id = 22 and said = 'go'`);
      await listener.delivers(`id = 1 and said = 'go'`);
      await listener.disable();
      release();
      await source.query(`update t set said = null where id = 22; update t set id = 32 where id = 22`);
      await source.query(`insert into t values (4, 'go last')`);
      await listener.patch({ status: 'Enabled' });
      await arrives(listener, 'select * from t order by id', [
        [1, 'go again', 'go again'],
        [4, 'go last', 'go last'],
        [13, 'wait', null],
        [32, 'go', null],
      ]);
      expect(asked()).not.toContain('wait');
    },
  );

  directOrLong(rig)('lookup: a row is known to be unchanged whatever its types, and however large', async (scene) => {
    const values = `true, 'a', '10.0.0.1', 0.1, now(), '\\x00', '{1,NULL}', '{"b": 1,  "a": 2}', (null, null), '1 day', 1.50`;
    await scene.source.query(`
      create type pair as (x int, y int);
      create table t (id int primary key, a bool, b char(3), c inet, d float8, e timestamptz, f bytea, g int[], h json,
        i pair, j interval, k money, large text, size int, same json);
      alter table t alter large set storage external;
      insert into t values (1, ${values}, repeat('ü', 9000))`);
    const { connection } = await directory(scene, ({ body }) => ({ json: { size: JSON.parse(body).at(-1).length } }));
    const body = [...'abcdefghijk', 'large'].map((name) => `@${name}`);
    const mappings = [
      { source: 'size', target: 'size' },
      { source: 'h', target: 'same' },
    ];
    const listener = await enrich(scene, { lookup: { connection, body, columns: [{ name: 'size' }] }, mappings });
    await runJob(listener, 'backfill');
    await listener.delivers('size = 9000 and same::text = h::text');
    await scene.source.query(`update t set h = '[]', size = null`);
    await listener.delivers(`size = 9000 and same::text = '[]'`);
  });

  directOrLong(rig)('lookup: two syncs enrich one table, each from the other, and come to rest', async (scene) => {
    await scene.source.query('create table t (id int primary key, a text, b text, seen int)');
    let calls = 0;
    const { connection, server } = await directory(scene, () => ({ json: { seen: ++calls } }));
    const lookup = { connection, path: '/@id', columns: [{ name: 'seen', type: 'int' }] };
    const first = await enrich(scene, { lookup, mappings: [{ expression: `'a' || [seen]`, target: 'a' }] });
    await enrich(scene, { mappings: [{ expression: `UPPER(a)`, target: 'b' }] });
    for (const id of [1, 2]) {
      await scene.source.query(`insert into t values (${id})`);
      await first.delivers(`id = ${id} and b is not null`);
    }
    expect(server.requests.map(({ target }) => target)).toEqual(['/1', '/2']);
  });
}
