import { cpuSeconds, peakResidentBytes, resetPeakResident, treeCpuSeconds } from '@millrace/testing';

/** What one run cost. CPU times are in seconds for a million changes. */
export interface Usage {
  readonly changes: number;
  readonly changesPerSecond: number;
  readonly ownCpu: number;
  /** The contender and every server. */
  readonly allCpu: number;
  /** This process, which polls, and plays any proxy or receiver. */
  readonly harnessCpu: number;
  /** The sum of the contender's processes' peaks. */
  readonly residentBytes: number;
}

const sum = (pids: readonly number[], of: (pid: number) => number): number =>
  pids.reduce((total, pid) => total + of(pid), 0);

function cpuSecondsOf(own: readonly number[]): { own: number; all: number; harness: number } {
  const harness = cpuSeconds(process.pid);
  return { harness, own: sum(own, cpuSeconds), all: treeCpuSeconds(process.pid) - harness };
}

/** Starts the clock, and gives the function that stops it. */
export function startMeter(own: readonly number[]): (changes: number) => Usage {
  own.forEach(resetPeakResident);
  const before = cpuSecondsOf(own);
  const started = performance.now();
  return (changes) => {
    const seconds = (performance.now() - started) / 1000;
    const after = cpuSecondsOf(own);
    const perMillion = (whose: keyof typeof before): number => ((after[whose] - before[whose]) / changes) * 1e6;
    return {
      changes,
      changesPerSecond: changes / seconds,
      ownCpu: perMillion('own'),
      allCpu: perMillion('all'),
      harnessCpu: perMillion('harness'),
      residentBytes: sum(own, peakResidentBytes),
    };
  };
}
