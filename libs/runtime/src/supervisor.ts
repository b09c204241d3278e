import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, type PumpSpec, type PumpStatus, type Snapshot } from '@millrace/contracts';
import { Bell, crowdPauseMs } from '@millrace/pipeline';
import { claimOn, isSameWork, plan, shareOf, type Claim } from '@millrace/planner';
import { PumpRunner } from './pump-runner';
import type { RuntimeOptions } from './runtime-options';
import { Watches } from './watches';

const LEASE_MS = 5_000;
const RENEW_MS = 1_000;
/** Long enough for every other replica to renew its leases, and so to see that this one is leaving. */
const NOTICE_MS = RENEW_MS + 500;
/** While a pump waits for another process to hand it over. */
const HANDOVER_POLL_MS = 150;
const REREAD_MS = 30_000;
/** Each listener that starts changes the config, and each change has all of it read. So a large one is read less often. */
const REST_MS_PER_LISTENER = 1;

/** Makes the pumps that run in this process match the plan, and keeps their leases alive. */
export class Supervisor {
  private readonly holderId = randomUUID();
  private readonly runners = new Map<string, PumpRunner>();
  private readonly stoppingRunners = new Map<string, Promise<void>>();
  private readonly bell = new Bell();
  private readonly watches = new Watches();
  private phase: 'running' | 'draining' | 'stopped' = 'running';
  private loop: Promise<void> | undefined;
  private read = { revision: -1, peers: [] as readonly string[], listeners: 0, at: 0 };
  private refreshWanted = false;
  private storeIsDown = false;
  private renewedAt = performance.now();

  constructor(private readonly options: RuntimeOptions) {}

  /** False while the store has been out of reach for so long that its leases have run out. */
  get keepsLeases(): boolean {
    return performance.now() - this.renewedAt < LEASE_MS;
  }

  start(): void {
    this.loop ??= this.supervise();
  }

  /** Reads the store again. */
  refresh(): void {
    this.refreshWanted = true;
    this.bell.ring();
  }

  /** Lets writes under way finish, saves every cursor, and hands the leases on. */
  async stop(): Promise<void> {
    const hasHeirs = this.read.peers.length > 1 && this.runners.size > 0 && !this.storeIsDown;
    this.phase = 'draining';
    this.bell.ring();
    // The pumps work on until their heirs stand by.
    if (hasHeirs) await delay(NOTICE_MS);
    for (const id of this.runners.keys()) this.retire(id);
    await Promise.all(this.stoppingRunners.values());
    this.phase = 'stopped';
    this.bell.ring();
    await this.loop;
  }

  statuses(): { spec: PumpSpec; status: PumpStatus }[] {
    return [...this.runners.values()].flatMap(({ spec, status, orphan }) =>
      status && !orphan ? [{ spec, status }] : [],
    );
  }

  private async supervise(): Promise<void> {
    while (this.phase !== 'stopped') {
      const tickedAt = performance.now();
      try {
        await this.tick();
        this.storeIsDown = false;
      } catch (error) {
        if (!this.storeIsDown) this.options.logger.warn({}, `Cannot read the store: ${messageOf(error)}`);
        this.storeIsDown = true;
        this.read.at = -Infinity;
      }
      const restMs = this.read.at > tickedAt ? crowdPauseMs(this.read.listeners, REST_MS_PER_LISTENER) : 0;
      if (restMs > 0) await delay(Math.min(restMs, RENEW_MS));
      else if (!this.isDue())
        await this.bell.wait(this.standingBy().length > 0 && !this.storeIsDown ? HANDOVER_POLL_MS : RENEW_MS);
    }
  }

  private isDue(): boolean {
    return this.phase === 'stopped' || this.refreshWanted;
  }

  private async tick(): Promise<void> {
    const { store, accepts, appTypes = [], servesLane } = this.options;
    const wanted = this.refreshWanted;
    this.refreshWanted = false;
    const role = this.phase === 'running' && !servesLane ? [...accepts, ...appTypes].join() : null;
    const { revision, peers, watches } = await store.keepAlive(this.holderId, LEASE_MS, role);
    this.renewedAt = performance.now();
    this.watches.update(watches);
    if (
      wanted ||
      revision !== this.read.revision ||
      !isDeepStrictEqual(peers, this.read.peers) ||
      performance.now() - this.read.at > REREAD_MS
    ) {
      const snapshot = await store.snapshot();
      this.read = { revision: snapshot.revision, peers, listeners: snapshot.listeners.length, at: performance.now() };
      if (this.phase === 'running') this.reconcile(snapshot, peers);
    }

    const standingBy = this.standingBy();
    if (standingBy.length === 0) return;
    const held = await store.heldByOthers(this.holderId);
    for (const [id, runner] of standingBy) if (!held.has(id)) runner.wake();
  }

  private standingBy(): [string, PumpRunner][] {
    return [...this.runners].filter(([, runner]) => runner.isStandingBy);
  }

  private reconcile(snapshot: Snapshot, peers: readonly string[]): void {
    this.options.onSnapshot?.(snapshot);
    const wanted = new Map(snapshot.leased.map((spec) => [spec.id, { spec, orphan: true }]));
    for (const spec of plan(snapshot, this.options.topology)) wanted.set(spec.id, { spec, orphan: false });
    const planned = { work: [] as string[], custody: [] as string[] };
    for (const [id, { spec, orphan }] of wanted) {
      const claim = this.claimOn(spec, orphan, snapshot);
      if (!claim) wanted.delete(id);
      // Orphans are for whoever comes first, so that they shift no running pump.
      else if (!orphan) planned[claim].push(id);
    }
    // Shared apart, since replicas learn at different times that a connector app has gone.
    for (const ids of peers.length > 1 ? Object.values(planned) : []) {
      const share = shareOf(ids, peers, this.holderId);
      for (const id of ids) if (!share.has(id)) wanted.delete(id);
    }

    for (const [id, runner] of this.runners) {
      const next = wanted.get(id);
      if (next?.orphan === runner.orphan && isSameWork(runner.spec, next.spec)) runner.spec = next.spec;
      else this.retire(id);
    }
    for (const [id, { spec, orphan }] of wanted) {
      if (this.runners.has(id)) continue;
      if (!orphan && !spec.held) this.options.prepareHost?.(spec);
      const runner = new PumpRunner(
        this.options,
        this.holderId,
        this.watches,
        spec,
        orphan,
        this.stoppingRunners.get(id),
      );
      this.runners.set(id, runner);
      void runner.ended.then(() => this.runners.get(id) === runner && this.runners.delete(id));
    }
  }

  private claimOn(spec: PumpSpec, orphan: boolean, { registered }: Snapshot): Claim {
    const isServed = spec.kind !== 'deliver' || (this.options.servesLane?.(spec.topicId, spec.partition ?? 0) ?? true);
    return isServed ? claimOn(spec, orphan, this.options, registered) : null;
  }

  private retire(id: string): void {
    const stopping = (this.runners.get(id) as PumpRunner).stop();
    this.runners.delete(id);
    this.stoppingRunners.set(id, stopping);
    void stopping.then(() => this.stoppingRunners.get(id) === stopping && this.stoppingRunners.delete(id));
  }
}
