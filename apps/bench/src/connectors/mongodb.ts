import { startMongo } from '@millrace/local-servers';
import { createMongoDatabase, waitForListener, type MongoDatabase } from '@millrace/testing';
import type { Arena } from '../arena';
import type { OnOutput } from '../contenders/contender';
import { debezium } from '../contenders/debezium';
import { timeEach, type Entrant, type Result, type Trial } from '../heats';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import { ROUTES, hostProduct, pidsOf, saveListener, type Route } from '../routes';
import { drainOplog, untilStreaming } from './mongodb-backlog';
import { DEBEZIUM_MONGODB_TITLE, startDebezium } from './mongodb-debezium';
import { COLUMNS, mongoInserts, mongoMix, type MongoLoad } from './mongodb-loads';

const DOCUMENTS = 150_000;

interface Follower extends Entrant {
  readonly warmUpShare: number;
  /** Gives the ids of its own processes. */
  start(arena: Arena, mongo: MongoDatabase, onOutput: OnOutput): Promise<number[]>;
}

const millraceOn = (route: Route): Follower => ({
  ...route,
  warmUpShare: 0.5,
  async start(arena, mongo, onOutput) {
    const product = await hostProduct(arena, route, onOutput);
    const topic = { database: mongo.name, collection: 'orders', columns: COLUMNS };
    const listener = { eventConnectorType: 'mongodb', connectionAttributes: { url: mongo.url } };
    await saveListener(product.api, 'orders', topic, { table: 'orders' }, { listener });
    await waitForListener(product.api, 'orders');
    return pidsOf(product);
  },
});

const DEBEZIUM: Follower = { ...debezium, title: DEBEZIUM_MONGODB_TITLE, warmUpShare: 1, start: startDebezium };

async function hostMongo(arena: Arena): Promise<MongoDatabase> {
  const server = arena.host(await startMongo({ cacheGb: 1, args: ['--setParameter=enableTestCommands=1'] }));
  // Debezium's topic is then named as it is for the table.
  const mongo = await createMongoDatabase(server.url, 'public');
  arena.atEnd(() => mongo.close());
  await mongo.create('orders');
  return mongo;
}

/** A backlog of a collection's changes, into a table. */
export function mongodbRace(options: PartOptions): Promise<Result[]> {
  return timeEach([...ROUTES.map(millraceOn), DEBEZIUM], options, async (follower, { arena, onOutput, time }) => {
    const mongo = await hostMongo(arena);
    const pids = await follower.start(arena, mongo, onOutput);
    await untilStreaming(arena, mongo);
    let ids = [0, 0];
    const trialOf = (load: MongoLoad): Trial => {
      const measure = async (scale: number): Promise<Usage> => {
        if (load === mongoInserts) ids = [ids[1] + 1, ids[1] + scaled(DOCUMENTS, scale, 100)];
        const usage = await drainOplog(arena, mongo, pids, load, ids);
        await arena.checkTables();
        return usage;
      };
      return { heat: load, warmUp: () => measure(options.scale * follower.warmUpShare), measure };
    };
    await time(trialOf(mongoInserts), trialOf(mongoMix));
  });
}
