import type { Discovery, FoundTable, TableName } from '@millrace/contracts';
import { openKafka } from '../connection/clients';

/** A topic has no schema. */
const SCHEMA = '';
/** As Kafka's own topics are named, and a schema registry's. */
const INTERNAL = /^_/;

function describe({ schema, name }: TableName): FoundTable {
  return { schema, name, quotedName: name, columns: [], key: [], estimatedRows: null, topic: { topicName: name } };
}

export const kafkaDiscovery: Discovery = {
  sourceType: 'kafka',
  async open(connection) {
    const kafka = await openKafka(connection);
    return {
      names: async () =>
        (await kafka.listTopics()).filter((name) => !INTERNAL.test(name)).map((name) => ({ schema: SCHEMA, name })),
      describe: (names) => Promise.resolve(names.map(describe)),
      close: () => kafka.close(),
    };
  },
};
