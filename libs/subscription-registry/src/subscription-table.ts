import { FORMAT_VERSIONS } from '@millrace/contracts';
import type { Assignment, Topic } from '@millrace/topic-assignment';
import type { Redis } from 'ioredis';
import { READ_CLOCK, RedisLink, type RedisServer } from './redis-link';

export interface Subscription extends Assignment {
  /** Milliseconds since 1970, by Redis's clock. */
  readonly expiresAt: number;
}

/** The topics to serve, the default included, as one worker read them from the store. */
export interface Demand {
  readonly topics: readonly Topic[];
  readonly revision: number;
  readonly worker: string;
}

/** Every thread of every worker. It is replaced as a whole, so no partition ever has two threads in it, or none. */
export interface TableContent {
  readonly demand: Demand;
  readonly subscriptions: readonly Subscription[];
}

export interface Table extends TableContent {
  /** New with each write. Empty when Redis holds no table. */
  readonly version: string;
}

export interface Roll {
  readonly now: number;
  readonly present: ReadonlySet<string>;
  /** Whether the worker that asks had dropped off the roll. */
  readonly wasAbsent: boolean;
  readonly table: Table;
}

export const NO_TABLE: Table = { version: '', demand: { topics: [], revision: -1, worker: '' }, subscriptions: [] };

export function parseContent(json: string): TableContent {
  return json === '' ? NO_TABLE : (JSON.parse(json) as TableContent);
}

const DEADLINE_MS = 2000;

const CHECK_IN = `${READ_CLOCK}
  redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
  local added = redis.call('ZADD', KEYS[2], now + ARGV[2], ARGV[1])
  local version = redis.call('HGET', KEYS[1], 'version') or ''
  local changed = version ~= ARGV[3] and redis.call('HGET', KEYS[1], 'content')
  return { now, added, redis.call('ZRANGE', KEYS[2], 0, -1), version, changed or '' }`;
type CheckInReply = [now: number, added: number, present: string[], version: string, content: string];

const REPLACE = `
  if (redis.call('HGET', KEYS[1], 'version') or '') ~= ARGV[1] then return 0 end
  redis.call('HSET', KEYS[1], 'version', ARGV[2], 'content', ARGV[3], 'format', ${FORMAT_VERSIONS.registry})
  redis.call('PUBLISH', KEYS[1], ARGV[2])
  return 1`;

/** What a worker does with the table and the roll. */
export class SubscriptionTable {
  private readonly link: RedisLink;
  private readonly news: Redis;

  /** `onNews` is called when the table is replaced, and when a connection is made. */
  constructor(server: RedisServer, namespace: string, onNews: () => void) {
    const { redis, keys } = (this.link = new RedisLink(server, namespace, DEADLINE_MS));
    redis.on('ready', onNews);

    // News only saves the wait for the next check-in, so its failures are of no account.
    this.news = redis.duplicate({ autoResubscribe: false });
    this.news.on('error', () => undefined);
    this.news.on('ready', () => void this.news.subscribe(keys[0]).catch(() => undefined));
    this.news.on('message', onNews);
  }

  /** Puts a worker on the roll for `presenceMs`. The table is sent only if it is not the `known` one. */
  async checkIn(worker: string, presenceMs: number, known: Table): Promise<Roll> {
    const reply = await this.link.run(CHECK_IN, worker, presenceMs, known.version);
    const [now, added, present, version, content] = reply as CheckInReply;
    const table = version === known.version ? known : { ...parseContent(content), version };
    return { now, present: new Set(present), wasAbsent: added === 1, table };
  }

  /** Null if another worker replaced it first. */
  async replace(old: Table, content: TableContent): Promise<Table | null> {
    const version = crypto.randomUUID();
    const replaced = await this.link.run(REPLACE, old.version, version, JSON.stringify(content));
    return replaced === 1 ? { ...content, version } : null;
  }

  close(): void {
    this.link.redis.disconnect();
    this.news.disconnect();
  }
}
