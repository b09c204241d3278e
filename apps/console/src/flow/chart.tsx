import { formatDuration, formatRate } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { GAP_MS, type Sample } from './history';
import './chart.css';

type Measure = 'rate' | 'lagMs';

const MIN_SPAN_MS = 20_000;
const MEASURES = {
  rate: { format: formatRate, leastTop: 1 },
  lagMs: { format: formatDuration, leastTop: 50 },
};

const spanOf = (samples: readonly Sample[]): number =>
  Math.max(MIN_SPAN_MS, (samples.at(-1)?.at ?? 0) - (samples.at(1)?.at ?? Infinity));

const peakOf = (samples: readonly Sample[], measure: Measure): number =>
  Math.max(0, ...samples.map((sample) => sample[measure] ?? 0));

/** Each unbroken stretch, as points in a box of 100 by 100. */
function stretchesOf(samples: readonly Sample[], measure: Measure): [number, number][][] {
  const top = Math.max(MEASURES[measure].leastTop, peakOf(samples, measure) * 1.15);
  const [end, span] = [samples.at(-1)?.at ?? 0, spanOf(samples)];
  const stretches: [number, number][][] = [];
  let previous = -Infinity;
  for (const { at, [measure]: value } of samples) {
    if (value === null || end - at > span) continue;
    if (at - previous > GAP_MS) stretches.push([]);
    stretches.at(-1)?.push([100 - ((end - at) / span) * 100, 100 - (value / top) * 100]);
    previous = at;
  }
  return stretches;
}

export function Sparkline({ samples, measure }: { samples: readonly Sample[]; measure: Measure }): ReactNode {
  return (
    <svg className="sparkline" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
      {stretchesOf(samples, measure).map((points, index) => (
        <g key={index}>
          <path className="area" d={`M${points[0][0]},100 L${points.join(' ')} V100`} />
          <path className="line" d={`M${points.join(' ')} h0`} />
        </g>
      ))}
    </svg>
  );
}

/** The latest figure, over its recent past. */
export function Chart(props: { title: string; samples: readonly Sample[]; measure: Measure }): ReactNode {
  const { title, samples, measure } = props;
  const { format } = MEASURES[measure];
  const latest = samples.at(-1)?.[measure] ?? null;
  return (
    <section className="card figure">
      <h2>{title}</h2>
      <p className="figure-value">{latest === null ? <span className="muted">…</span> : format(latest)}</p>
      <Sparkline samples={samples} measure={measure} />
      <p className="row apart muted small">
        <span>Last {formatDuration(Math.round(spanOf(samples) / 1000) * 1000)}</span>
        {latest !== null && <span>Peak {format(peakOf(samples, measure))}</span>}
      </p>
    </section>
  );
}
