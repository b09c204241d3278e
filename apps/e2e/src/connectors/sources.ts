import { expect } from '@jest/globals';
import { TestTopic, readTopics, testKafka } from '@millrace/testing';
import { directOrLong } from '../support/coverage';
import { eventually } from '../support/eventually';
import { runJob } from '../support/jobs';
import type { Rig } from '../support/rig';
import { PLAIN_TABLE, type Scene } from '../support/scene';

const POLLED_TABLE = `create table t (id int primary key, v text, version bigserial); insert into t values (1, 'old')`;
const POLLING = {
  eventConnectorType: 'polling',
  topic: { cursorConfiguration: { fromClause: 't', cursorColumn: 'version' }, delay: 0.1 },
};

async function brokersFor(scene: Scene) {
  const [{ brokers }, connection] = [await testKafka(), `${scene.source.name}-brokers`];
  await scene.api.put(`/v1/connections/${connection}`, { type: 'kafka', bootstrapServers: brokers.join() });
  return { brokers, connection };
}

/** What all sources without a capture have in common. */
export function sourceCases(rig: Rig) {
  rig.test('sources: a listener reads its source itself, on one lane, and publishes its heartbeats', async (scene) => {
    await scene.source.query(POLLED_TABLE);
    const { brokers, connection } = await brokersFor(scene);
    const topicName = `beats-${scene.source.name}`;
    const heartbeat = rig.route === 'direct' ? { connection } : {};
    const dotted = { 'heartbeat.interval.ms': '100', 'heartbeat.topic.name': topicName };
    const listener = await scene.mirror('t', {
      listener: { ...POLLING, ...dotted, heartbeat, ordering: 'key' },
    });
    await listener.follows(`insert into t values (2, 'new')`);
    await eventually('a heartbeat past the new row', async () =>
      expect((await readTopics(brokers, topicName)).map(({ key, value }) => [String(key), value])).toContainEqual([
        '{"cursor":"2"}',
        null,
      ]),
    );
    await listener.shows({
      heartbeat: { intervalMs: 100, topicName, ...heartbeat },
      lastHeartbeatAt: expect.any(String),
      retainedWalBytes: null,
    });
    const explained = await scene.api.get<any>(`${listener.path}/explain`);
    expect(explained).toMatchObject({ route: { route: rig.route }, ordering: { ordering: 'total' }, problem: null });
    expect(JSON.stringify(explained)).not.toMatch(/slot/);
    expect(await scene.source.query('select from pg_replication_slots where database = current_database()')).toEqual(
      [],
    );

    await scene.target.query(`update t set v = 'stale' where id = 1; insert into t values (9, 'extra', 0)`);
    expect(await runJob(listener, 'verify', { repair: true })).toMatchObject({ different: 1, extra: 1 });
    await listener.converges();
    await listener.isUnscathed();
  });

  directOrLong(rig)("sources: PostgreSQL's log publishes its heartbeats too", async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    const { brokers, connection } = await brokersFor(scene);
    const topicName = `beats-${scene.source.name}`;
    await scene.mirror('t', { listener: { heartbeat: { intervalMs: 100, topicName, connection } } });
    await eventually('a heartbeat', async () =>
      expect(String((await readTopics(brokers, topicName))[0].key)).toMatch(/^{"lsn":/),
    );
    expect((await scene.api.request('DELETE', `/v1/connections/${connection}`)).body).toMatchObject({ code: 'IN_USE' });
  });

  directOrLong(rig)('sources: what cannot work is refused by name, with the alternative', async (scene) => {
    await scene.source.query(POLLED_TABLE);
    const refusalOf = async (listener: object, target = scene.target) =>
      (await scene.draft('t', { listener, target })).refusal();
    expect(await refusalOf({ eventConnectorType: 'Cinchy CDC', topic: { TableGuid: 'a' } })).toMatchObject({
      path: 'topic.tableGuid',
      fix: expect.stringContaining('topic.table'),
    });
    const topicName = `${rig.namespace}.changes`;
    expect(await refusalOf({ heartbeat: { topicName } })).toMatchObject({ path: 'heartbeat.topicName' });
    if (rig.route === 'direct')
      expect(await refusalOf({ heartbeat: { topicName: 'beats' } })).toMatchObject({ path: 'heartbeat.connection' });
    expect(await refusalOf(POLLING, scene.source)).toMatchObject({ code: 'SYNC_FEEDS_ITSELF' });
    const changed = { ...POLLING, topic: { ...POLLING.topic, filter: 'CHANGED([v])' } };
    expect(await refusalOf(changed)).toMatchObject({ code: 'OLD_VALUES_NEEDED' });

    const listener = await scene.mirror('t', { listener: POLLING });
    const reset = await scene.api.request('POST', `${listener.path}/reset`, { to: '2020-01-01T00:00:00Z' });
    expect(reset.body).toMatchObject({ code: 'NOT_RETAINED', detail: expect.stringContaining('polling') });
    await scene.source.query('delete from t');
    await scene.api.post(`${listener.path}/reset`);
    await listener.converges();
    await listener.shows({ state: 'Running', generation: 2 });
  });

  rig.test(
    'sources: one that cannot list its rows replays what it retains, and nothing over a newer row',
    async (scene) => {
      const { brokers, connection } = await brokersFor(scene);
      const topic = await TestTopic.create(brokers);
      scene.own(() => topic.close());
      await scene.target.query('create table t (id bigint primary key, v varchar(3))');
      const rows = [
        [1, 'too long'],
        [2, 'too long'],
        [2 ** 40, 'big'],
        [4, 'too long'],
        [2, 'new'],
        [4, 'new', 'no number'],
        [3, 'ok'],
      ];
      const messages = rows.map(([id, v, n]) => ({ key: String(id), value: JSON.stringify({ id, v, n }) }));
      await topic.send({ value: '{oops' }, ...messages.slice(0, 4));
      const columnsWith = (type: string) => [{ name: 'id', type }, { name: 'v' }];
      const listener = await scene.listen('t', {
        into: 't',
        listener: {
          eventConnectorType: 'kafka',
          connectionAttributes: { connection },
          topic: { topicName: topic.name, columns: columnsWith('integer'), key: ['id'] },
        },
      });
      // Only now, or the newer rows could take the others' place before those are written.
      await listener.shows({ deadLetters: 5 });
      await topic.send(...messages.slice(4));
      await listener.delivers('id = 3');

      await scene.target.query('alter table t alter v type text');
      await listener.patch({ topic: { columns: [...columnsWith('bigint'), { name: 'n', type: 'integer' }] } });
      expect(await runJob(listener, 'dead-letters/replay')).toMatchObject({ replayed: 2, failedAgain: 3 });
      expect(await scene.target.query(`select string_agg(v, ', ' order by id) as values from t`)).toEqual([
        { values: 'too long, new, ok, new, big' },
      ]);
      expect(await listener.deadLetters()).toMatchObject([
        { code: 'UNDECODABLE', row: { raw: '{oops' } },
        { code: 'NOT_REPLAYED', reason: expect.stringContaining('newer event'), row: { id: '2', v: 'too long' } },
        { code: 'NOT_REPLAYED', reason: expect.stringMatching(/0:6.* cannot be decoded/), row: { id: '4' } },
      ]);
      for (const action of ['verify', 'backfill']) {
        const { body } = await scene.api.request('POST', `${listener.path}/${action}`);
        expect(body).toMatchObject({ status: 422, detail: expect.stringContaining('cannot list its rows') });
      }
    },
  );
}
