import { Registry, type Metric } from 'prom-client';
import { METRICS, type MetricName } from './catalog';

export type Labels = Readonly<Record<string, string>>;

interface Sample {
  readonly metricName: string;
  readonly labels: Labels;
  readonly value: number;
}

/** The samples of one scrape. Nothing outlives it, so a deleted listener leaves no series behind. */
export class Scrape {
  private readonly samples = new Map<MetricName, Sample[]>();

  /** A value that is not known makes no series. */
  add(name: MetricName, labels: Labels, value: number | boolean | null | undefined, suffix = ''): void {
    if (value === null || value === undefined) return;
    const sample = { metricName: name + suffix, labels, value: Number(value) };
    if (!this.samples.get(name)?.push(sample)) this.samples.set(name, [sample]);
  }

  addState<State extends string>(name: MetricName, labels: Labels, all: readonly State[], current: State): void {
    for (const state of all) this.add(name, { ...labels, state }, state === current);
  }

  text(): Promise<string> {
    const registry = new Registry();
    // The library's own classes would hash every series, and its histogram takes no counts that are made already.
    for (const [name, values] of this.samples) {
      const { type, help } = METRICS[name];
      registry.registerMetric({ name, get: () => ({ name, type, help, values }) } as unknown as Metric);
    }
    return registry.metrics();
  }
}
