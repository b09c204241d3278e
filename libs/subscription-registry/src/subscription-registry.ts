import {
  DEFAULT_TOPIC,
  MillraceError,
  problemOf,
  TOPIC_SIZES,
  type Logger,
  type TopicConfig,
} from '@millrace/contracts';
import { Availability } from '@millrace/telemetry';
import { assignThreads, type Thread } from '@millrace/topic-assignment';
import type { RedisServer } from './redis-link';
import {
  NO_TABLE,
  SubscriptionTable,
  type Demand,
  type Roll,
  type Subscription,
  type TableContent,
} from './subscription-table';
import { WorkerShare } from './worker-share';

export interface RegistryOptions extends RedisServer {
  readonly namespace: string;
  /** Unique to this run of this process. */
  readonly workerId: string;
  readonly threads: number;
  readonly defaultTopicPartitions: number;
  readonly expirationMs: number;
  readonly refreshMs: number;
  readonly logger: Logger;
  /** A newer release has taken the table over, and with it this worker's partitions, whose leases it must give up. */
  readonly onTooNew?: (error: MillraceError) => void;
}

const CHECK_IN_MS = 1000;
/** A worker that has not checked in for this long is taken for dead. */
const PRESENCE_MS = 4000;
/** A lost race means that another worker's write went through, so few are lost in a row. */
const MAX_CLAIM_ATTEMPTS = 10;
const STORE_NOT_READ = -1;

/**
 * One worker's view of who should serve which partition. No worker leads: whichever sees that the table is out of date
 * replaces it. Without Redis the last view stands, which is safe because leases decide who may write.
 */
export class SubscriptionRegistry {
  readonly availability: Availability;
  private readonly redis: SubscriptionTable;
  private readonly listeners: (() => void)[] = [];
  private readonly timer: NodeJS.Timeout;
  private threadsMade = 0;
  private ownThreads: readonly Thread[];
  private ownDemand: Demand;
  private table = NO_TABLE;
  private share: WorkerShare;
  private trustRollFrom = 0;
  private syncing: Promise<void> | null = null;
  private syncAgain = false;
  private leaving = false;
  private isFit = (): boolean => true;

  /** Joins at once, or as soon as Redis answers. */
  constructor(private readonly options: RegistryOptions) {
    const { workerId, threads, namespace, logger } = options;
    this.availability = new Availability('Redis', logger);
    this.ownThreads = Array.from({ length: threads }, () => this.newThread());
    this.ownDemand = this.demandFor([], STORE_NOT_READ);
    this.share = new WorkerShare(workerId);
    this.redis = new SubscriptionTable(options, namespace, () => this.requestSync());
    this.timer = setInterval(() => this.requestSync(), CHECK_IN_MS);
  }

  /** Of all workers, as last seen. */
  get subscriptions(): readonly Subscription[] {
    return this.table.subscriptions;
  }

  servesLane(topicId: string, partition: number): boolean {
    return this.share.serves(topicId, partition);
  }

  /** The user-defined topics in use at a revision of the store. `servesLane` follows at once. */
  setTopics(topics: readonly TopicConfig[], revision: number): void {
    if (revision === this.ownDemand.revision) return;
    this.ownDemand = this.demandFor(topics, revision);
    this.noteShare();
    this.requestSync();
  }

  /** This worker's threads of a topic have failed. They are never refreshed again, and new ones take their place. */
  replaceThreads(topicId: string): void {
    const failed = new Set(this.subscriptions.filter(({ topic }) => topic === topicId).map(({ id }) => id));
    this.ownThreads = this.ownThreads.map((thread) => (failed.has(thread.id) ? this.newThread() : thread));
    this.requestSync();
  }

  /** Asked at each check-in. While it says no, the other workers get this one's partitions. */
  offerThreadsWhile(isFit: () => boolean): void {
    this.isFit = isFit;
  }

  /** Called when the answers of `servesLane` change. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Hands this worker's partitions to the others. If Redis is down, they notice its absence instead. */
  async leave(): Promise<void> {
    const reachable = this.availability.waitingFor === null;
    this.leaving = true;
    clearInterval(this.timer);
    if (reachable) {
      await this.syncing;
      await this.sync();
    }
    this.redis.close();
  }

  private get offersThreads(): boolean {
    return !this.leaving && this.isFit();
  }

  private newThread(): Thread {
    const { workerId: worker } = this.options;
    return { id: `${worker}/${this.threadsMade++}`, worker };
  }

  private demandFor(userDefined: readonly TopicConfig[], revision: number): Demand {
    const { workerId: worker, defaultTopicPartitions } = this.options;
    const topics = [
      { id: DEFAULT_TOPIC, name: DEFAULT_TOPIC, partitions: defaultTopicPartitions },
      ...userDefined.map(({ id, name, size }) => ({ id, name, partitions: TOPIC_SIZES[size] })),
    ];
    return { topics, revision, worker };
  }

  /**
   * The later revision wins, but only while another live worker vouches for it: a store that is restored from a backup
   * goes back to an earlier one.
   */
  private overrules(demand: Demand, live: readonly Thread[]): boolean {
    const own = this.ownDemand;
    if (own.revision === STORE_NOT_READ || !this.offersThreads) return demand === NO_TABLE.demand;
    if (demand.worker === own.worker) return demand.revision !== own.revision;
    return own.revision > demand.revision || !live.some(({ worker }) => worker === demand.worker);
  }

  private requestSync(): void {
    if (this.leaving) return;
    this.syncAgain = this.syncing !== null;
    this.syncing ??= this.sync().finally(() => {
      this.syncing = null;
      if (this.syncAgain) this.requestSync();
    });
  }

  private async sync(): Promise<void> {
    try {
      for (let attempt = 0; attempt < MAX_CLAIM_ATTEMPTS; attempt++) {
        const roll = await this.redis.checkIn(this.options.workerId, PRESENCE_MS, this.table);
        const revised = this.revise(roll);
        const table = revised ? await this.redis.replace(roll.table, revised) : roll.table;
        if (!table) continue;
        this.table = table;
        break;
      }
      this.availability.up();
    } catch (error) {
      this.availability.down(problemOf(error));
      if (error instanceof MillraceError && error.code === 'FORMAT_TOO_NEW') this.options.onTooNew?.(error);
    }
    this.noteShare();
  }

  /** What the table should hold, or null if it does. */
  private revise({ now, present, wasAbsent, table }: Roll): TableContent | null {
    const { workerId, expirationMs, refreshMs } = this.options;
    // If we dropped off the roll, Redis may have been away or flushed. The others get time to check in again.
    if (wasAbsent && this.table !== NO_TABLE) this.trustRollFrom = now + PRESENCE_MS;
    const isLost = table.version === NO_TABLE.version;
    const { demand: stored, subscriptions: previous } = isLost ? this.table : table;

    const others = previous.filter(
      ({ worker, expiresAt }) =>
        worker !== workerId && expiresAt > now && (present.has(worker) || now < this.trustRollFrom),
    );
    const own = this.offersThreads ? this.ownThreads : [];
    const healthy = new Set(own.map(({ id }) => id));
    const fresh = previous.filter(({ id, expiresAt }) => healthy.has(id) && now < expiresAt - expirationMs + refreshMs);
    const demand = this.overrules(stored, others) ? this.ownDemand : stored;
    const hasSameThreads = fresh.length === own.length && others.length + own.length === previous.length;
    if (!isLost && hasSameThreads && demand === stored) return null;

    const expiries = new Map(others.map(({ id, expiresAt }) => [id, expiresAt]));
    const subscriptions = assignThreads(demand.topics, [...others, ...own], previous).map((assignment) => ({
      ...assignment,
      expiresAt: expiries.get(assignment.id) ?? now + expirationMs,
    }));
    return { demand, subscriptions };
  }

  /** All workers make the same of one table and the same topics, so a change of config need not wait for Redis. */
  private noteShare(): void {
    if (this.leaving || this.table === NO_TABLE) return;
    const { workerId, logger } = this.options;
    const { demand, subscriptions } = this.table;
    const { topics } = this.ownDemand;
    const share = this.overrules(demand, subscriptions)
      ? new WorkerShare(workerId, topics, assignThreads(topics, subscriptions, subscriptions))
      : new WorkerShare(workerId, demand.topics, subscriptions);
    if (share.equals(this.share)) return;

    this.share = share;
    logger.info({ worker: workerId }, share.describe());
    for (const listener of this.listeners) listener();
  }
}
