import { Dice, TestTopic, numberArrivals, overtakenIn, readTopics, waitFor, type TestMessage } from '@millrace/testing';
import { linesOf, PATIENTLY, auditedChanges, saveListener, untilArrived, untilRunning } from '../listeners';
import type { Scenario } from '../scenario';
import { rowsFault, sequenceFault } from '../verdict';

const KEYS = 200;
const PARTITIONS = 3;
const FENCE = -1;
const COLUMNS = ['id', 'version'].map((name) => ({ name, type: 'bigint' }));

const MIRRORS = [
  { name: 'kafka_all', filter: undefined, keeps: (): boolean => true },
  { name: 'kafka_even', filter: '[version] % 2 = 0', keeps: (version: number): boolean => version % 2 === 0 },
];
const TRAIL = 'kafka_all_trail';

const messageOf = (id: number, version: number | null, padding = 0): TestMessage => ({
  key: String(id),
  value: version === null ? null : JSON.stringify({ id, version, padding: 'x'.repeat(padding) }),
});

export const kafkaSource: Scenario = {
  name: 'kafka-source',
  async open(stage, { seed }) {
    const topic = await TestTopic.create([await stage.kafka()], { partitions: PARTITIONS });
    stage.atEnd(() => topic.close());
    await stage.product.api.put('/v1/connections/topics', { type: 'kafka', ...topic.connection });
    for (const { name, filter } of MIRRORS) {
      const listener = {
        eventConnectorType: 'kafka',
        connectionAttributes: { connection: 'topics' },
        topic: { topicName: topic.name, columns: COLUMNS, key: ['id'], filter },
        heartbeat: { intervalMs: 200 },
      };
      // Messages have no old values, without which a filtered mirror can keep no audit trail.
      const auditTable = filter ? undefined : TRAIL;
      await saveListener(stage, name, listener, {
        type: 'postgres',
        connection: 'destination',
        table: name,
        auditTable,
      });
      await untilRunning(stage, name);
    }
    await waitFor('the audit trail', () => stage.target.database.query(numberArrivals(TRAIL)));

    const dice = new Dice(`${seed}/kafka-source`);
    let version = 0;
    const draw = (): TestMessage => messageOf(dice.below(KEYS), dice.oneIn(5) ? null : ++version, dice.below(2000));
    /** Whether a send that met an outage was made, or made twice, the topic itself says. */
    const historyOf = async (): Promise<[id: number, version: number | undefined][]> =>
      (await readTopics(topic.brokers, topic.name)).map(({ key, value }) => [
        Number(key),
        value ? (JSON.parse(value.toString()) as { version: number }).version : undefined,
      ]);

    const lineOf = (change: unknown[]): string => change.join(' ').trim();

    return {
      listeners: MIRRORS.map(({ name }) => name),
      writers: [() => topic.send(...Array.from({ length: 1 + dice.below(20) }, draw)).catch(() => undefined)],
      async untilFlowing() {
        const fence = 2 * ++version;
        await waitFor('Kafka to take a message', () => topic.send(messageOf(FENCE, fence)).then(() => true), PATIENTLY);
        for (const { name } of MIRRORS)
          await untilArrived(stage, `select from ${name} where id = ${FENCE} and version >= ${fence}`);
      },
      checks: [
        ...MIRRORS.map(({ name, keeps }) => async () => {
          const wanted = [...new Map(await historyOf())].filter(([, last]) => last !== undefined && keeps(last));
          const rows = await linesOf(stage, `select concat_ws(' ', id, version) as line from ${name}`);
          return sequenceFault(name, 'its rows', wanted.map(lineOf).sort(), rows.sort());
        }),
        async () => {
          const made = (await historyOf()).sort(([first], [second]) => first - second);
          const told = await linesOf(
            stage,
            `
            select concat_ws(' ', key ->> 'id', after ->> 'version') as line from ${TRAIL}
            order by (key ->> 'id')::int, arrival`,
          );
          return sequenceFault(TRAIL, 'its keys', made.map(lineOf), told);
        },
        () => rowsFault(`Overtaken in ${TRAIL}`, overtakenIn(stage.target.database, TRAIL, 'total')),
      ],
      delivered: () => auditedChanges(stage, [TRAIL]),
      movable: MIRRORS.map(({ name }) => name),
    };
  },
};
