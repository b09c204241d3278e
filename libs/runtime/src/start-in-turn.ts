import type { PumpSpec, PumpStatus } from '@millrace/contracts';
import { crowdTurnstile } from '@millrace/pipeline';
import type { Attempt } from './attempt';

/** A start takes a connection or two, so a thousand at once would use up all that a server has. */
const starts = crowdTurnstile();

const hasStarted = ({ state, copy }: Partial<PumpStatus>): boolean => state === 'Running' && copy?.endsAt !== null;

/** Only pumps that use the same connection wait for each other. Gives the way to end the turn. */
export function turnOf({ kind, connectionIds }: PumpSpec, signal: AbortSignal): Promise<() => void> {
  const [source, destination = source] = connectionIds;
  return starts.enter(kind === 'deliver' ? destination : source, signal);
}

export async function startInTurn(attempt: Attempt, run: (attempt: Attempt) => Promise<void>): Promise<void> {
  const { spec, calls, signal } = attempt;
  const leave = await turnOf(spec, signal);
  const report = (update: Partial<PumpStatus>): void => {
    if (hasStarted(update)) leave();
    calls.report(update);
  };
  await run({ ...attempt, calls: { ...calls, report } }).finally(leave);
}
