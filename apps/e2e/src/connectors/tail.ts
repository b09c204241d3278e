import { expect } from '@jest/globals';
import { MillraceClient, type TailChange, type TailQuery } from '@millrace/api-client';
import { TestTopic, testKafka } from '@millrace/testing';
import { POSTGRES, stampedTable } from '../polling/polled';
import { whenLong } from '../support/coverage';
import { eventually } from '../support/eventually';
import type { Rig } from '../support/rig';

/** Gathers what a listener's tail gives. */
export class Tail {
  readonly changes: TailChange[] = [];
  skipped = 0;
  private cursor?: string;

  constructor(
    public client: MillraceClient,
    private readonly listener: string,
    private readonly query: TailQuery = {},
  ) {}

  /** `provoke` runs before each request. */
  until(what: string, holds: (tail: Tail) => unknown, provoke?: () => Promise<unknown>) {
    return eventually(what, async () => {
      await provoke?.();
      const { items, next, skipped } = await this.client.tail(this.listener, { ...this.query, cursor: this.cursor });
      this.changes.push(...items);
      this.skipped += skipped;
      this.cursor = next;
      expect(holds(this)).toBeTruthy();
    });
  }
}

export function tailCases(rig: Rig) {
  rig.test(
    'a tail shows old beside new with masks applied, counts what it skips, and tries a draft filter',
    async (scene) => {
      const client = scene.api.typed;
      await scene.source.query(`
      create table t (id bigint primary key, status text, email text, card text); alter table t replica identity full;
      insert into t values (9007199254740993, 'paid', 'ada@example.com', '4111'), (2, 'draft', null, null)`);
      const table = { name: 't', filter: `[status] <> 'draft'`, mask: { email: 'redact' }, excludeColumns: ['card'] };
      const { name } = await scene.mirror('t', { listener: { topic: { tables: [table] } } });
      const tail = new Tail(client, name);
      await tail.until('the row that was copied before anyone watched', ({ changes }) => changes.length > 0);

      await scene.source.query(
        `update t set status = status || '!' where status = 'paid'; update t set card = '4222' where id = 2`,
      );
      await tail.until('the update', ({ changes }) => changes.length > 1);
      const row = { id: '9007199254740993', status: 'paid', email: 'REDACTED' };
      expect(tail.changes.map(({ op, before, after }) => ({ op, before, after }))).toEqual([
        { op: 'copy', before: null, after: row },
        { op: 'update', before: row, after: { ...row, status: 'paid!' } },
      ]);
      expect(tail.changes[1]).toMatchObject({
        table: 'public.t',
        columns: ['id', 'status', 'email'],
        key: ['id'],
        passed: true,
      });

      const verdicts = async (filter) =>
        (await client.tryFilter(name, { filter })).items.map(({ op, after, passed, matches }) => [
          op,
          after.status,
          passed,
          matches,
        ]);
      await eventually('the dropped update', async () =>
        expect(await verdicts(`[status] = 'draft'`)).toEqual([
          ['copy', 'draft', false, true],
          ['copy', 'paid', true, false],
          ['update', 'paid!', true, false],
          ['update', 'draft', false, true],
        ]),
      );
      for (const filter of [`[email] LIKE 'ada%'`, `[card] = '4111'`])
        expect((await verdicts(filter)).map(([, , , matches]) => matches)).toEqual([null, null, null, null]);
      expect((await client.tryFilter(name, { filter: '1 = [nope]' })).error).toMatchObject({ start: 4, end: 10 });

      await scene.source.query(`insert into t select n, 'paid' from generate_series(101, 3100) n`);
      await tail.until('the last of a burst', ({ changes }) => changes.at(-1).after.id === '3100');
      expect(tail.changes.length + tail.skipped).toBe(3002);

      await client.listeners.patch(name, {
        topic: { tables: [{ ...table, mask: { email: 'redact', status: 'null' } }] },
      });
      const anew = new Tail(client, name);
      await anew.until('changes under the new mask', ({ changes }) => changes.length > 0);
      expect(new Set(anew.changes.map(({ after }) => after.status))).toEqual(new Set([null]));
    },
  );

  whenLong(rig)(
    "a Kafka source's tail shows each partition's messages, and a draft filter reads any field",
    async (scene) => {
      const topic = await TestTopic.create((await testKafka()).brokers, { partitions: 2 });
      scene.own(() => topic.close());
      const listener = {
        eventConnectorType: 'kafka',
        connectionAttributes: topic.connection,
        topic: { topicName: topic.name, filter: '[qty] > 1' },
      };
      const { name } = await scene.listen('t', { into: 't', listener });
      await topic.send(
        ...[1, 2, 3].map((qty) => ({
          key: `${qty}`,
          partition: qty % 2,
          value: JSON.stringify({ qty, odd: qty % 2 }),
        })),
      );
      const tail = new Tail(scene.api.typed, name, { all: true });
      await tail.until('the messages', ({ changes }) => changes.length >= 3);
      const byKey = (items, field) => Object.fromEntries(items.map((item) => [item.after.key, item[field]]));
      expect(byKey(tail.changes, 'passed')).toEqual({ 1: false, 2: true, 3: true });
      const { items } = await scene.api.typed.tryFilter(name, { filter: '[odd] = 1', table: tail.changes[0].table });
      expect(byKey(items, 'matches')).toEqual({ 1: true, 2: false, 3: true });
    },
  );

  whenLong(rig)("a polled table's tail shows its copy and its writes", async (scene) => {
    await scene.source.query(`${stampedTable(POSTGRES)} insert into t (v) values ('first')`);
    const topic = { cursorConfiguration: { fromClause: 't', cursorColumn: 'at' }, delay: 0.1 };
    const { name } = await scene.mirror('t', { listener: { eventConnectorType: 'polling', topic } });
    const tail = new Tail(scene.api.typed, name);
    await tail.until('the copy', ({ changes }) => changes.length > 0);
    for (const v of ['second', 'third']) {
      await scene.source.query(`update t set v = '${v}', at = now()`);
      await tail.until(`the ${v} value`, ({ changes }) => changes.at(-1).after.v === v);
    }
    expect([...new Set(tail.changes.map(({ after }) => after.v))]).toEqual(['first', 'second', 'third']);
  });
}
