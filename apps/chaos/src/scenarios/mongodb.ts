import { startMongo } from '@millrace/local-servers';
import { Dice, createMongoDatabase, overtakenIn, waitFor, type AnyDocuments } from '@millrace/testing';
import type { ChangeStreamOptions, ChangeStreamUpdateDocument, Document, MongoError } from 'mongodb';
import { linesOf, PATIENTLY, auditedChanges, startMirror, untilArrived } from '../listeners';
import type { Check, Scenario } from '../scenario';
import { rowsFault, sequenceFault } from '../verdict';

const KEYS = 200;
const FENCE = 'fence';
const COLUMNS = [{ name: 'version', type: 'bigint' }];

/** Each follows a collection: by its images, by reading updated documents, and through a stage. */
const MIRRORS = [
  { name: 'mongo_exact', collection: 'imaged', query: {} },
  { name: 'mongo_plain', collection: 'plain', query: {} },
  { name: 'mongo_staged', collection: 'plain', query: { isIn: true } },
];
const TRAIL = 'mongo_exact_trail';

const keyOf = (id: unknown): string => (typeof id === 'number' || id === FENCE ? String(id) : JSON.stringify(id));

/** Whether a write that met an outage was made or not, the server's own log says. */
async function write(dice: Dice, collection: AnyDocuments, version: number): Promise<void> {
  const draw = (): { _id: number | string } => ({ _id: dice.pick([Number, String])(dice.below(KEYS)) });
  const fields = { version, isIn: dice.oneIn(2) };
  const kinds = [
    () => collection.updateOne(draw(), { $set: fields }, { upsert: true }),
    () => collection.replaceOne(draw(), { ...fields, long: 'x'.repeat(dice.below(20_000)) }, { upsert: true }),
    () => collection.updateMany({ _id: { $in: [draw()._id, draw()._id, draw()._id] } }, { $set: fields }),
    () => collection.deleteOne(draw()),
    () =>
      collection.db.client.withSession(async (session) => {
        session.startTransaction();
        for (const key of [draw(), draw()])
          await collection.updateOne(key, { $set: fields }, { upsert: true, session });
        await (dice.oneIn(4) ? session.abortTransaction() : session.commitTransaction());
      }),
  ];
  await dice
    .pick<() => Promise<unknown>>(kinds)()
    .catch((error: MongoError) => {
      if (!error.name.startsWith('Mongo') && error.name !== 'PoolClearedError') throw error;
    });
}

/** Read by the driver alone, straight from the server. */
async function historyOf(collection: AnyDocuments, start: ChangeStreamOptions): Promise<string[]> {
  const stream = collection.watch<Document, ChangeStreamUpdateDocument>([], {
    ...start,
    fullDocument: 'required',
  });
  const events: string[] = [];
  try {
    for (let event; (event = await stream.tryNext());) {
      const { operationType, documentKey, fullDocument } = event;
      const op = operationType.replace('replace', 'update');
      events.push([op, keyOf(documentKey._id), fullDocument?.version].join(' ').trim());
    }
    return events;
  } finally {
    await stream.close();
  }
}

export const mongodb: Scenario = {
  name: 'mongodb',
  async open(stage, { seed }) {
    const server = await startMongo();
    const url = await stage.enlist('MongoDB', server.url, server);
    const database = await createMongoDatabase(`${server.url}&serverSelectionTimeoutMS=2000`);
    stage.atEnd(() => database.close());
    const collections: Record<string, AnyDocuments> = {
      imaged: await database.create('imaged', { changeStreamPreAndPostImages: { enabled: true } }),
      plain: await database.create('plain'),
    };
    const all = Object.values(collections);
    for (const collection of all)
      await collection.insertMany(Array.from({ length: KEYS }, (_, _id) => ({ _id, version: 0, isIn: _id % 2 === 0 })));

    await stage.product.api.put('/v1/connections/mongo', { type: 'mongodb', url });
    for (const { name, collection, query } of MIRRORS) {
      const pipelineStages = 'isIn' in query ? [{ $match: { 'fullDocument.isIn': true } }] : [];
      await startMirror(stage, name, {
        eventConnectorType: 'mongodb',
        connectionAttributes: { connection: 'mongo' },
        topic: { database: database.name, collection, columns: COLUMNS, changeStreamSettings: { pipelineStages } },
        heartbeat: { intervalMs: 200 },
      });
    }
    const written = await database.db.command({ insert: 'start', documents: [{}] });
    const started = { startAtOperationTime: written.operationTime as never };

    let version = 0;
    const equalsSource =
      ({ name, collection, query }: (typeof MIRRORS)[number]): Check =>
      async () => {
        const documents = await collections[collection].find(query).toArray();
        const rows = await linesOf(stage, `select concat_ws(' ', _id, version) as line from ${name}`);
        const wanted = documents.map(({ _id, version }) => [keyOf(_id), version].join(' '));
        return sequenceFault(name, 'its rows', wanted.sort(), rows.sort());
      };
    const trailSql = `
      select concat_ws(' ', op, key ->> '_id', after ->> 'version') as line from ${TRAIL}
      where op <> 'copy' order by arrival`;
    return {
      listeners: MIRRORS.map(({ name }) => name),
      writers: all.map((collection) => {
        const dice = new Dice(`${seed}/${collection.collectionName}`);
        return () => write(dice, collection, ++version);
      }),
      async untilFlowing() {
        const fields = { version: ++version, isIn: true };
        const fence = (collection: AnyDocuments): Promise<unknown> =>
          collection.updateOne({ _id: FENCE }, { $set: fields }, { upsert: true });
        await waitFor('MongoDB to take a write', () => Promise.all(all.map(fence)), PATIENTLY);
        for (const { name } of MIRRORS)
          await untilArrived(stage, `select from ${name} where _id = '${FENCE}' and version >= ${fields.version}`);
      },
      checks: [
        ...MIRRORS.map(equalsSource),
        async () =>
          sequenceFault(TRAIL, 'imaged', await historyOf(collections.imaged, started), await linesOf(stage, trailSql)),
        () => rowsFault(`Overtaken in ${TRAIL}`, overtakenIn(stage.target.database, TRAIL, 'total')),
      ],
      delivered: () =>
        auditedChanges(
          stage,
          MIRRORS.map(({ name }) => `${name}_trail`),
        ),
      backfills: MIRRORS.map(({ name }) => ({ listener: name })),
      movable: MIRRORS.map(({ name }) => name),
    };
  },
};
