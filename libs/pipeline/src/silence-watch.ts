import type { PumpStatus } from '@millrace/contracts';

type Report = (update: Partial<PumpStatus>) => void;

/** Shows a pump as failed while one of its ends is silent. It interrupts nothing: the answer may still come. */
export class SilenceWatch {
  private isStalled = false;

  constructor(
    private readonly end: 'source' | 'destination',
    private readonly report: Report | undefined,
  ) {}

  silentFor(milliseconds: number): void {
    if (this.isStalled) return;
    this.isStalled = true;
    const message = `The ${this.end} has not answered for over ${Math.round(milliseconds / 1000)} s.`;
    this.report?.({ stalls: { [this.end]: { message, sinceMs: Date.now() - milliseconds } } });
  }

  heard(): void {
    if (!this.isStalled) return;
    this.isStalled = false;
    this.report?.({ stalls: { [this.end]: null } });
  }
}

/** A source that is being read says something every few seconds, even while it is idle. */
export const SOURCE_SILENCE_MS = 60_000;
