import type { ListenerPumpSpec, PumpSpec } from '@millrace/contracts';
import { routeOf, sourceOf } from './environment-parts';
import { footprintOf, inspectFootprint, ownsSlot } from './footprints';
import { forfeitAt, retainedLimitOf } from './retained-log';
import type { RuntimeOptions } from './runtime-options';
import type { StatusBoard } from './status-board';

type Board = Pick<StatusBoard, 'status' | 'report' | 'flush'>;

async function inspectSlot(options: RuntimeOptions, spec: PumpSpec, board: Board, signal: AbortSignal): Promise<void> {
  const [source, footprint] = [sourceOf(options, spec), await footprintOf(options, spec)];
  const findings = await inspectFootprint(options, spec, footprint);
  const direct = spec.kind === 'direct' ? spec : undefined;
  const limit = retainedLimitOf(options.connectors, {
    sourceType: source.type,
    connection: footprint.connection,
    direct,
  });
  signal.throwIfAborted();
  board.report({ ...findings, maxRetainedWalBytes: limit });
  if (limit === null || (findings.retainedWalBytes ?? 0) <= limit) return;

  // Saved first, so that whoever finds the slot gone can say why.
  const forfeit = forfeitAt(findings.retainedWalBytes as number, limit);
  board.report({ forfeit });
  await board.flush();
  await source.guard?.giveUp(footprint);
  board.report({ retainedWalBytes: null });
  if (direct) await options.store.recordGap(direct.listener.id, forfeit);
}

async function inspectLanes(
  options: RuntimeOptions,
  { listener }: ListenerPumpSpec,
  board: Board,
  signal: AbortSignal,
): Promise<void> {
  if (!listener.layout) return;
  const { number, topic } = listener.layout;
  if (board.status.lanesBegan?.layout !== number) board.report({ lanesBegan: { layout: number, atMs: Date.now() } });
  const retentionMs = await routeOf(options).workerRetentionMs(topic);
  if (!signal.aborted) board.report({ retentionMs });
}

/** Looks at what a pump has made, whether it runs, fails or is held, and ends any harm that this does. */
export async function inspectPump(
  options: RuntimeOptions,
  spec: PumpSpec,
  board: Board,
  signal: AbortSignal,
): Promise<void> {
  if (ownsSlot(spec)) await inspectSlot(options, spec, board, signal);
  else if (spec.kind === 'listen') await inspectLanes(options, spec, board, signal);
}
