import { type JsonObject, type ListenerConfig, MillraceError, type Problem, problemOf } from '@millrace/contracts';
import { isDirect } from '@millrace/planner';
import { reachOf } from '@millrace/runtime';
import { timestampText } from '@millrace/values';
import { ResetBody } from '../input/action-bodies';
import { readAll } from '../input/envelope';
import { readPastTime } from '../input/time-input';
import type { AdminApiOptions } from '../options';
import { forgetPosition } from '../rules/generations';
import { readingPumpOf } from './listener-pump';

export interface Reset {
  readonly restart: (listener: ListenerConfig) => ListenerConfig;
  /** Set if it passes over changes that the destination has not had. */
  readonly gap?: Problem;
}

const notRetained = (message: string, fix?: string): MillraceError =>
  new MillraceError('NOT_RETAINED', message, { path: 'to', fix });

export async function planReset(options: AdminApiOptions, listener: ListenerConfig, body: JsonObject): Promise<Reset> {
  const { to } = readAll(ResetBody, body);
  if (to === undefined) return { restart: (current) => forgetPosition(current, 'it was reset') };

  const micros = readPastTime(to, 'to');
  const from = timestampText(micros);
  if (listener.captureId === null) {
    throw notRetained(
      `A ${listener.sourceType} source has no change topic, so it cannot be replayed from a time.`,
      'Reset the listener without a time: it then starts as its autoOffsetReset says.',
    );
  }
  if (!options.route || isDirect(listener, options.topology)) {
    throw notRetained(
      'On the direct route a change is not kept once it has been delivered, so there is nothing to replay.',
      'Backfill the listener, or reset it without a time. The cluster route retains changes in Kafka.',
    );
  }
  const spec = await readingPumpOf(options, listener);
  if (!spec) throw notRetained('The listener has never been enabled.', 'Enable it first.');
  const found = await options.route.findTime(listener.captureId, micros);
  if ('earliestMicros' in found) {
    if (found.earliestMicros === null) throw notRetained('The change topic retains nothing yet.');
    const earliest = timestampText(found.earliestMicros);
    throw notRetained(
      `The change topic does not reach back to ${from}. The earliest possible time is ${earliest}.`,
      `Give ${earliest} or later, or backfill the listener. A connection's changeRetentionHours says how long changes are kept.`,
    );
  }

  const reach = await reachOf(options.store.runtime, spec);
  const skips = !reach || reach.isCopying || reach.delivered < found.cursor.position;
  const skipped = `The listener was reset to ${from}, and may not have delivered all that came before that time.`;
  const fix = 'Backfill the listener to make up for it.';
  return {
    restart(current) {
      if (current.captureId !== listener.captureId || current.route !== listener.route)
        throw new MillraceError('EDIT_CONFLICT', 'The listener was changed while the time was being looked up.');
      return { ...forgetPosition(current, `it was reset to ${from}`), replay: { from, cursor: found.cursor } };
    },
    gap: skips ? problemOf(new MillraceError('POSITION_FORGOTTEN', skipped, { fix })) : undefined,
  };
}
