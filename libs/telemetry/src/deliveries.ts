import { DEFAULT_TOPIC, type Configs, type ListenerPumpSpec, type PumpSpec } from '@millrace/contracts';
import { LATENCY_BUCKETS } from './catalog';
import type { Scrape } from './scrape';

/** Long enough for any scraper to get the last counts of a listener that has moved to another process. */
const KEPT_MS = 5 * 60_000;

interface Counts {
  spec: ListenerPumpSpec;
  seenAt: number;
  rows: number;
  seconds: number;
  batches: number;
  /** For each of `LATENCY_BUCKETS`: the batches within it. */
  readonly within: number[];
}

const delivers = (spec: PumpSpec): spec is ListenerPumpSpec => spec.kind === 'deliver' || spec.kind === 'direct';

/** What this process has written to destinations, by listener. A change reaches its destination through one process. */
export class Deliveries {
  private readonly counts = new Map<string, Counts>();
  private topicNames = new Map<string, string>();

  /** Call it with each reading of the store. */
  follow({ topics, listeners }: Pick<Configs, 'topics' | 'listeners'>): void {
    this.topicNames = new Map(topics.map(({ id, name }) => [id, name]));
    const names = new Set(listeners.map(({ name }) => name));
    for (const name of this.counts.keys()) if (!names.has(name)) this.counts.delete(name);
  }

  count(spec: PumpSpec, rows: number, latenciesMs: readonly number[]): void {
    if (!delivers(spec)) return;
    const counts = this.countsOf(spec);
    counts.rows += rows;
    counts.batches += latenciesMs.length;
    for (const milliseconds of latenciesMs) {
      const seconds = milliseconds / 1000;
      counts.seconds += seconds;
      LATENCY_BUCKETS.forEach((bound, at) => (counts.within[at] += Number(seconds <= bound)));
    }
  }

  /** The `running` start at zero, so that a rate sees their first changes. */
  addTo(scrape: Scrape, running: readonly PumpSpec[]): void {
    for (const spec of running) if (delivers(spec)) this.countsOf(spec);
    this.forgetOld();
    for (const { spec, rows, seconds, batches, within } of this.counts.values()) {
      const labels = { listener: spec.listener.name, sync: spec.sync.name, topic: this.topicOf(spec) };
      scrape.add('millrace_changes_total', labels, rows);
      LATENCY_BUCKETS.forEach((bound, at) =>
        scrape.add('millrace_latency_seconds', { ...labels, le: String(bound) }, within[at], '_bucket'),
      );
      scrape.add('millrace_latency_seconds', { ...labels, le: '+Inf' }, batches, '_bucket');
      scrape.add('millrace_latency_seconds', labels, seconds, '_sum');
      scrape.add('millrace_latency_seconds', labels, batches, '_count');
    }
  }

  private topicOf({ kind, listener: { topicId } }: ListenerPumpSpec): string {
    return kind === 'direct' ? '' : (this.topicNames.get(topicId ?? '') ?? DEFAULT_TOPIC);
  }

  /** By name, since a listener that is deleted and made again must not show as two series with the same labels. */
  private countsOf(spec: ListenerPumpSpec): Counts {
    let counts = this.counts.get(spec.listener.name);
    if (!counts) {
      counts = { spec, seenAt: 0, rows: 0, seconds: 0, batches: 0, within: LATENCY_BUCKETS.map(() => 0) };
      this.counts.set(spec.listener.name, counts);
    }
    return Object.assign(counts, { spec, seenAt: performance.now() });
  }

  private forgetOld(): void {
    const oldest = performance.now() - KEPT_MS;
    for (const [name, { seenAt }] of this.counts) if (seenAt < oldest) this.counts.delete(name);
  }
}
