import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Watchdog } from '@millrace/local-servers';
import { ApiClient } from './api-client';
import { AppProcess, type App, type AppOptions, type Environment } from './app-process';

export const ROUTES = ['direct', 'cluster'] as const;
export type Route = (typeof ROUTES)[number];

export const CLUSTER_APPS = ['config-api', 'cdc-publisher', 'listener-manager', 'worker-manager'] as const;
export type ClusterApp = (typeof CLUSTER_APPS)[number];

/** The built product, running. */
export interface Product {
  readonly url: string;
  readonly token: string;
  readonly api: ApiClient;
  readonly processes: readonly AppProcess[];
  stop(): Promise<void>;
}

export interface Standalone extends Product {
  readonly dataDir: string;
  readonly process: AppProcess;
}

export interface Cluster extends Product {
  /** The settings that all its apps share. */
  readonly env: Environment;
  readonly apps: Readonly<Record<ClusterApp, AppProcess>>;
  /** Starts one more process of an app, or of a connector app, and waits until it is ready. */
  addReplica(app: Exclude<App, 'cli'>, env?: Environment, options?: AppOptions): Promise<AppProcess>;
}

export interface ClusterOptions extends AppOptions {
  readonly databaseUrl: string;
  readonly brokers: readonly string[];
  readonly redisUrl: string;
  readonly env?: Environment;
  /** Over `env`, for one app. */
  readonly appEnv?: Readonly<Partial<Record<ClusterApp, Environment>>>;
}

// Long enough to install PostgreSQL first.
const STANDALONE_START_MS = 20 * 60_000;

const randomHex = (bytes: number): string => randomBytes(bytes).toString('hex');

async function stopAll(processes: readonly AppProcess[]): Promise<void> {
  await Promise.all(processes.map((process) => process.stop()));
}

async function whenReady(processes: AppProcess[], token: () => Promise<string>, timeoutMs?: number): Promise<Product> {
  try {
    await Promise.all(processes.map((process) => process.ready(timeoutMs)));
    const api = new ApiClient(processes[0].url, await token());
    return { url: api.url, token: api.token ?? '', api, processes, stop: () => stopAll(processes) };
  } catch (error) {
    await stopAll(processes);
    throw error;
  }
}

/** Runs `millrace start`. Its data folder is temporary unless `env` names one. */
export async function startStandalone(env: Environment = {}, options?: AppOptions): Promise<Standalone> {
  const { folder: dataDir, watchdog } = env.MILLRACE_DATA_DIR
    ? { folder: env.MILLRACE_DATA_DIR, watchdog: new Watchdog() }
    : Watchdog.withTempFolder('standalone');
  const process = await AppProcess.launch('cli', { ...env, MILLRACE_DATA_DIR: dataDir }, options, watchdog);
  const token = async (): Promise<string> =>
    env.MILLRACE_ADMIN_TOKEN || (await readFile(join(dataDir, 'admin-token'), 'utf8')).trim();
  return { ...(await whenReady([process], token, STANDALONE_START_MS)), dataDir, process };
}

/** Runs the four apps, in a namespace of their own unless `env` names one. */
export async function startCluster(options: ClusterOptions): Promise<Cluster> {
  const env = {
    MILLRACE_DATABASE_URL: options.databaseUrl,
    MILLRACE_KAFKA_BROKERS: options.brokers.join(','),
    MILLRACE_REDIS_URL: options.redisUrl,
    MILLRACE_NAMESPACE: `mr${randomHex(3)}`,
    MILLRACE_ADMIN_TOKEN: randomHex(24),
    MILLRACE_SECRET_KEY: randomHex(24),
    ...options.env,
  };
  const processes = await Promise.all(
    CLUSTER_APPS.map((app) => AppProcess.launch(app, { ...env, ...options.appEnv?.[app] }, options)),
  );
  return {
    ...(await whenReady(processes, () => Promise.resolve(env.MILLRACE_ADMIN_TOKEN))),
    env,
    apps: Object.fromEntries(processes.map((process) => [process.app, process])) as Record<ClusterApp, AppProcess>,
    async addReplica(app, replicaEnv, replicaOptions) {
      const settings = { ...env, ...options.appEnv?.[app as ClusterApp], MILLRACE_PORT: undefined, ...replicaEnv };
      const replica = await AppProcess.launch(app, settings, { ...options, ...replicaOptions });
      processes.push(replica);
      await replica.ready();
      return replica;
    },
  };
}
