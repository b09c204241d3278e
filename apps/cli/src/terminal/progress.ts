import { counted, formatCount, formatDuration } from '@millrace/api-client';
import { cyan, dim, joined, type Text } from './text';

const WINDOW_MS = 10_000;
const SHORTEST_WINDOW_MS = 500;
const BAR_WIDTH = 16;

/** How fast a count has grown of late. */
export class Rate {
  private samples: { at: number; value: number }[] = [];

  /** Per second. Null until it has been watched for a moment. */
  of(value: number, at = performance.now()): number | null {
    const hasRestarted = value < (this.samples.at(-1)?.value ?? 0);
    this.samples = [...this.samples.filter((sample) => !hasRestarted && at - sample.at <= WINDOW_MS), { at, value }];
    const [first] = this.samples;
    return at - first.at < SHORTEST_WINDOW_MS ? null : ((value - first.value) * 1000) / (at - first.at);
  }
}

export interface Work {
  readonly label: string;
  readonly noun: string;
  readonly done: number;
  /** An estimate, which the work may outgrow. */
  readonly total?: number | null;
  readonly tables?: number;
  readonly tablesDone?: number;
}

function barOf(share: number): Text {
  const filled = Math.floor(share * BAR_WIDTH);
  return [cyan('█'.repeat(filled)), dim('░'.repeat(BAR_WIDTH - filled))];
}

export function progressLine(work: Work, perSecond: number | null, withBar: boolean): Text {
  const { label, noun, done, tables = 1, tablesDone = 0 } = work;
  const total = work.total && work.total >= done ? work.total : null;
  const parts: Text[] = [label];
  if (total) {
    const share = Math.min(0.99, done / total);
    parts.push([withBar ? [barOf(share), ' '] : '', `${Math.floor(share * 100)}%`]);
  }
  parts.push(counted(done, noun));
  if (tables > 1) parts.push(`${formatCount(tablesDone)}/${formatCount(tables)} tables`);
  if (perSecond !== null) parts.push(`${formatCount(perSecond)}/s`);
  if (total && perSecond)
    parts.push(`${formatDuration(Math.max(1, Math.round((total - done) / perSecond)) * 1000)} left`);
  return joined(parts, '  ');
}
