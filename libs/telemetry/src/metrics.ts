import { setTimeout as delay } from 'node:timers/promises';
import type { PumpSpec, PumpStatus } from '@millrace/contracts';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { Deliveries } from './deliveries';
import { Scrape } from './scrape';
import { addStatus, type InstallReading } from './status';

type Pumps = readonly { readonly spec: PumpSpec; readonly status: PumpStatus }[];
/** Gives null if the status is not this process's to export, or cannot be read. */
type StatusReader = () => Promise<InstallReading | null>;

const PUMP_STATES: readonly PumpStatus['state'][] = ['Starting', 'Running', 'Failed', 'Held'];

const SAMPLED_LAG_METRICS = ['min', 'max', 'mean', 'stddev', 'p50', 'p90', 'p99'];
/** Gauges that are named like counters, which Prometheus's own checks refuse. Each is the sum of another metric. */
const MISNAMED_METRICS = ['handles', 'requests', 'resources'];
const HOUR_MS = 3_600_000;
const REST_PER_SCRAPE = 3;
const MAX_REST_MS = 1_500;

/** All but the deliveries is read when it is scraped, and costs nothing in between. */
export class Metrics {
  readonly deliveries = new Deliveries();
  private readonly ofNode = new Registry();
  private pumps: () => Pumps = () => [];
  private readStatus: StatusReader = () => Promise.resolve(null);
  private rendering: Promise<string> | undefined;
  private restUntil = 0;

  readonly contentType: string = this.ofNode.contentType;

  constructor() {
    // Sampling the event loop would wake an idle process 100 times a second. The lag at each scrape remains.
    collectDefaultMetrics({ register: this.ofNode, eventLoopMonitoringPrecision: HOUR_MS });
    for (const name of SAMPLED_LAG_METRICS) this.ofNode.removeSingleMetric(`nodejs_eventloop_lag_${name}_seconds`);
    for (const name of MISNAMED_METRICS) this.ofNode.removeSingleMetric(`nodejs_active_${name}_total`);
  }

  watchPumps(pumps: () => Pumps): void {
    this.pumps = pumps;
  }

  watchStatus(read: StatusReader): void {
    this.readStatus = read;
  }

  /** Anyone may ask. So scrapes that overlap share one reading, and a rest follows each, which leaves syncs their time. */
  render(): Promise<string> {
    return (this.rendering ??= this.collectInTurn().finally(() => (this.rendering = undefined)));
  }

  private async collectInTurn(): Promise<string> {
    if (performance.now() < this.restUntil) await delay(Math.max(1, this.restUntil - performance.now()));
    const startedAt = performance.now();
    const text = await this.collect();
    this.restUntil = performance.now() + Math.min(REST_PER_SCRAPE * (performance.now() - startedAt), MAX_REST_MS);
    return text;
  }

  private async collect(): Promise<string> {
    const [ofNode, status] = await Promise.all([this.ofNode.metrics(), this.readStatus()]);
    const [scrape, pumps] = [new Scrape(), this.pumps()];
    for (const { spec, status } of pumps) {
      const labels = { pump: spec.id, kind: spec.kind, listener: spec.kind === 'capture' ? '' : spec.listener.name };
      scrape.add('millrace_pump_changes_total', labels, status.changes ?? 0);
      scrape.addState('millrace_pump_state', labels, PUMP_STATES, status.state);
    }
    const specs = pumps.map(({ spec }) => spec);
    this.deliveries.addTo(scrape, specs);
    scrape.add('millrace_status_exported', {}, status !== null);
    if (status) addStatus(scrape, status);
    return `${ofNode}\n${await scrape.text()}`;
  }
}
