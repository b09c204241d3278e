import { freePort, startKafka, startPostgres, startRedis, type LocalServer } from '@millrace/local-servers';
import {
  createDatabase,
  startCluster,
  startProxy,
  startStandalone,
  writesToTopic,
  type AppOptions,
  type Database,
  type Product,
  type RequestMatcher,
  type Route,
  type TcpProxy,
} from '@millrace/testing';

/** A server, and the proxy through which alone the apps reach it. */
export interface Backend {
  readonly name: string;
  /** Left out for one that runs inside this process: only its link has faults. */
  readonly server?: LocalServer;
  readonly proxy: TcpProxy;
  /** The requests whose answers are worth losing. */
  readonly writes: RequestMatcher;
}

export interface End {
  /** Reached directly. */
  readonly database: Database;
  readonly proxiedUrl: string;
}

const SETTINGS = { MILLRACE_LISTENER_RETRY_SECONDS: '1', MILLRACE_DEFAULT_TOPIC_PARTITIONS: '4' };
// A killed broker may register again only once its old session has run out.
const KAFKA_SETTINGS = { 'broker.session.timeout.ms': '2000', 'broker.heartbeat.interval.ms': '400' };
const REPLICATED_APPS = ['cdc-publisher', 'listener-manager', 'worker-manager'] as const;

const anyRequest: RequestMatcher = () => true;

/** The product on one route, with servers that are all its own. */
export class Stage {
  readonly backends: Backend[] = [];
  source!: End;
  target!: End;
  product!: Product;
  private readonly releases: (() => Promise<unknown>)[] = [];
  private broker: Promise<string> | undefined;

  constructor(readonly route: Route) {}

  async open(options: AppOptions): Promise<void> {
    const isCluster = this.route === 'cluster';
    const starts = [
      this.postgres('source', anyRequest),
      this.postgres('destination', (request) => request.includes('millrace.advance')),
      this.postgres('store', anyRequest),
      isCluster ? this.kafka() : Promise.resolve(null),
      isCluster ? this.redis() : Promise.resolve(null),
    ] as const;
    // After a failure, `close` must find the others too.
    await Promise.allSettled(starts);
    const [source, target, store, broker, redisUrl] = await Promise.all(starts);
    [this.source, this.target] = [source, target];
    this.backends.sort((a, b) => a.name.localeCompare(b.name));

    const databaseUrl = store.proxiedUrl;
    if (broker && redisUrl) {
      const cluster = await startCluster({ databaseUrl, brokers: [broker], redisUrl, env: SETTINGS, ...options });
      this.product = cluster;
      await Promise.all(REPLICATED_APPS.map((app) => cluster.addReplica(app)));
    } else {
      this.product = await startStandalone({ ...SETTINGS, MILLRACE_DATABASE_URL: databaseUrl }, options);
    }
    await this.product.api.put('/v1/connections/source', { type: 'postgres', url: source.proxiedUrl });
    await this.product.api.put('/v1/connections/destination', { type: 'postgres', url: target.proxiedUrl });
  }

  /** Puts a server under the faults, stops it at the end, and gives the address by which the apps are to reach it. */
  async enlist(name: string, address: string, server?: LocalServer, writes = anyRequest): Promise<string> {
    if (server) this.atEnd(() => server.stop());
    const proxy = await this.proxy(address);
    this.backends.push({ name, server, proxy, writes });
    return proxy.url;
  }

  /** The stage's one broker, started when first needed. It names its proxy to every client, so all of them meet its faults. */
  kafka(): Promise<string> {
    return (this.broker ??= this.startBroker());
  }

  /** Runs once the product has stopped, the last first. */
  atEnd(release: () => Promise<unknown>): void {
    this.releases.push(release);
  }

  async close(): Promise<void> {
    await this.product?.stop();
    for (const release of this.releases.splice(0).reverse()) await release();
  }

  private async postgres(name: string, writes: RequestMatcher): Promise<End> {
    // Only processes die here, never the machine, so what was written survives without fsync.
    const server = await startPostgres({ settings: { fsync: 'off' } });
    const proxied = await this.enlist(name, server.url, server, writes);
    const database = await createDatabase(server.url, { name });
    this.atEnd(() => database.close());
    return { database, proxiedUrl: Object.assign(new URL(proxied), { pathname: name }).href };
  }

  private async startBroker(): Promise<string> {
    const port = await freePort();
    const proxy = await this.proxy(`127.0.0.1:${port}`);
    const settings = { ...KAFKA_SETTINGS, 'advertised.listeners': `PLAINTEXT://${proxy.url}` };
    const server = await startKafka({ port, settings });
    this.atEnd(() => server.stop());
    this.backends.push({ name: 'Kafka', server, proxy, writes: writesToTopic('') });
    return proxy.url;
  }

  private async redis(): Promise<string> {
    const server = await startRedis();
    return this.enlist('Redis', server.url, server);
  }

  private async proxy(target: string): Promise<TcpProxy> {
    const proxy = await startProxy(target);
    this.atEnd(() => proxy.close());
    return proxy;
  }
}
