import type { Listener } from '@millrace/api-client';

export interface Sample {
  readonly at: number;
  /** Changes a second. Null until there is an earlier sample to count from. */
  readonly rate: number | null;
  /** Null while it is not known whether changes flow. */
  readonly lagMs: number | null;
}

type Counted = Sample & { readonly changes: number };
type Watched = Pick<Listener, 'id' | 'status' | 'changes' | 'lagMs' | 'behindMs'>;

export const KEPT_MS = 5 * 60_000;
/** Nothing is known of a longer pause between samples, as during an outage. */
export const GAP_MS = 15_000;
/** Listeners report at their own pace, so a rate between two neighbouring samples would jump about. */
const RATE_SPAN_MS = 7000;

const keep = <Kept extends Sample>(samples: readonly Kept[], sample: Kept): Kept[] => [
  ...samples.filter(({ at }) => at > sample.at - KEPT_MS),
  sample,
];

function sampleOf(listener: Watched, earlier: readonly Counted[], at: number): Counted {
  const { changes, lagMs, behindMs } = listener;
  // A counter starts again when its listener does.
  const usable = earlier.filter((sample) => sample.at > at - GAP_MS && sample.at < at && sample.changes <= changes);
  const base = usable.find((sample) => sample.at >= at - RATE_SPAN_MS) ?? usable.at(-1);
  const rate = base ? ((changes - base.changes) * 1000) / (at - base.at) : null;
  // `lagMs` is of the latest write, which says nothing of a listener that has been idle since.
  const lag = Math.max(behindMs, rate ? (lagMs ?? 0) : 0);
  return { at, changes, rate, lagMs: rate === null && lag === 0 ? null : lag };
}

/** The API gives counters and keeps no past, so the charts show what this page has seen. */
export class History {
  private byListener = new Map<string, readonly Counted[]>();
  total: readonly Sample[] = [];

  of({ id }: Pick<Listener, 'id'>): readonly Sample[] {
    return this.byListener.get(id) ?? [];
  }

  record(listener: Watched, at: number): Sample {
    const earlier = this.byListener.get(listener.id) ?? [];
    const sample = sampleOf(listener, earlier, at);
    this.byListener.set(listener.id, keep(earlier, sample));
    return sample;
  }

  recordAll(listeners: readonly Watched[], at: number): void {
    this.byListener = new Map(listeners.map(({ id }) => [id, this.byListener.get(id) ?? []]));
    let rate: number | null = null;
    let lagMs: number | null = null;
    for (const listener of listeners) {
      const sample = this.record(listener, at);
      if (sample.rate !== null) rate = (rate ?? 0) + sample.rate;
      if (sample.lagMs !== null) lagMs = Math.max(lagMs ?? 0, listener.status === 'Enabled' ? sample.lagMs : 0);
    }
    this.total = keep(this.total, { at, rate, lagMs });
  }
}
