import { readdirSync } from 'node:fs';
import { TopicReader, type KafkaClient } from '@millrace/kafka';
import { parseLsn } from '@millrace/postgres-client';
import { createTopics, type Database } from '@millrace/testing';
import { digestOf } from '@millrace/values';
import type { Sample } from './samples';
import type { World } from './world';

// A cursor names the very server that it was read from, and Millrace takes any other for a gap. So what identifies the
// servers of the recording is replaced by what identifies today's, and the rest of each cursor stays as it was stored.

const PLACES = [
  ['store', 'millrace_store.leases', 'checkpoint'],
  ['store', 'millrace_store.leases', 'status'],
  ['store', 'millrace_store.ledgers', 'body'],
  ['warehouse', 'millrace.marks', 'cursor'],
];

async function remakeSlots(shop: Database, stored: string) {
  const valuesOf = (field: string) =>
    [...stored.matchAll(new RegExp(`"${field}":"(\\w+)"`, 'g'))].map(([, value]) => value);
  const head = async () => parseLsn((await shop.query<any>('select pg_current_wal_lsn()::text as lsn'))[0].lsn);
  const furthest = valuesOf('lsn').sort().at(-1);
  while ((await head()) <= furthest) await shop.query(`select pg_logical_emit_message(true, '', ''), pg_switch_wal()`);
  const slots = {};
  for (const name of new Set(valuesOf('slot'))) {
    const [{ lsn, ...identity }] = await shop.query<any>(
      `select lsn::text, (select string_agg(oid::text, '/' order by oid) from pg_publication where starts_with(pubname, $1)) as "publicationId",
         system_identifier || '/' || d.oid as history,
         timeline_id as timeline, pg_postmaster_start_time()::text as "serverStartedAt"
       from pg_create_logical_replication_slot($1::text::name, 'pgoutput'), pg_database d, pg_control_system(), pg_control_checkpoint()
       where datname = current_database()`,
      [name],
    );
    slots[name] = { ...identity, lsn: parseLsn(lsn), lastCommit: null };
  }
  return slots;
}

/** Gives a function that fits a stored JSON text to the world. */
async function fitterOf({ shop, mongo, topic, brokers }: World, stored: string) {
  const slots = await remakeSlots(shop, stored);
  const tables = await shop.query<any>(
    `select relname as name, c.oid::text as id, relfilenode::text as file, concat_ws('/', p.oid, p.xmin, r.oid, c.oid) as membership
     from pg_publication_rel r join pg_publication p on p.oid = prpubid join pg_class c on c.oid = prrelid`,
  );
  const databaseId = digestOf(
    await shop.query('select current_database() as name, system_identifier as system from pg_control_system()'),
  );
  const [{ info }] = await mongo.db.listCollections({ name: 'documents' }, { nameOnly: false }).toArray();
  const time = ((await mongo.db.command({ ping: 1 })).operationTime.toBigInt() + 1n).toString(16).padStart(16, '0');
  const reader = new TopicReader(
    { brokers, clientId: 'test', retentionHours: 1 },
    topic.name,
    new AbortController().signal,
  );
  const { id: topicId } = await reader.survey().finally(() => reader.close());

  const fitLedger = (ledger) => {
    const ids = {};
    const fitted = Object.entries<any>(ledger.tables).map(([oldId, known]) => {
      const { id, file, membership } = tables.find(({ name }) => name === known.name);
      ids[oldId] = id;
      return [id, { ...known, membership, stamp: { ...known.stamp, files: { [id]: file } } }];
    });
    const guarded = Object.fromEntries(Object.entries(ledger.guarded).map(([id, name]) => [ids[id], name]));
    const tasks = ledger.tasks.map((task) => ({ ...task, tableId: ids[task.tableId] }));
    return { ...ledger, tables: Object.fromEntries(fitted), guarded, tasks };
  };
  const fit = (_: string, value) => {
    if (value?.slot && value.lsn) return { ...value, ...slots[value.slot] };
    if (value?.tables && value.tasks) return fitLedger(value);
    if (value?.databaseId) return { ...value, databaseId };
    if (value?.offsets) return { ...value, id: topicId };
    if (value?.readThroughMs) return { ...value, last: { ...value.last, atMs: Date.now() }, readThroughMs: Date.now() };
    if (!value?.collection || !value.time) return value;
    const token = value.token?.replace(value.time.toUpperCase(), time.toUpperCase()) ?? null;
    return { ...value, token, time, collection: info.uuid.toString('hex') };
  };
  return (json: string) => JSON.stringify(JSON.parse(json, fit));
}

export async function restoreDatabases(sample: Sample, world: World) {
  for (const name of ['store', 'shop', 'warehouse']) await world[name].query(sample.text(`${name}.sql`));
}

/** Each record gets the offset that it had. */
export async function restoreTopics(sample: Sample, { brokers }: World, kafka: KafkaClient) {
  const records = sample.json('kafka.json').filter(({ frame }) => frame);
  await createTopics(brokers, Object.fromEntries(records.map(({ topic, partition }) => [topic, partition + 1])));
  for (const { topic, partition, key, base64 } of records)
    await kafka.produce({ topic, partition }, key, [Buffer.from(base64, 'base64')]);
}

/** Gives the runner's files, by name. */
export async function fitCursors(sample: Sample, world: World) {
  const runner = readdirSync(sample.path('runner')).map((name) => [name, sample.text('runner', name)]);
  const fit = await fitterOf(world, sample.text('store.sql') + runner.join());
  for (const [database, table, column] of PLACES) {
    const rows = await world[database].query(
      `select distinct ${column}::text as json from ${table} where ${column} is not null`,
    );
    for (const { json } of rows)
      await world[database].query(`update ${table} set ${column} = $1 where ${column}::text = $2`, [fit(json), json]);
  }
  return runner.map(([name, json]) => [name, fit(json)]);
}
