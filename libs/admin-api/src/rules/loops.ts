import { MillraceError } from '@millrace/contracts';
import type { EditedFlow } from './flow';
import { type Objection, objectionTo } from './objection';
import type { Places } from './places';

/** Stale writes would come back for ever, over the application's newer ones. Disabling and deleting always work. */
export function findLoops(flows: readonly EditedFlow[], places: Places): Objection[] {
  return flows.flatMap((flow) => {
    const { listener, sync, source, destination, was } = flow;
    const isEdited =
      listener !== was?.listener || sync !== was.sync || source !== was.source || destination !== was.destination;
    const loop = isEdited && listener.status === 'Enabled' ? places.loopThrough(flow) : undefined;
    if (!loop?.every((other) => other.listener.status === 'Enabled')) return [];
    const names = loop.map((other) => `"${other.listener.name}"`).join(' and ');
    const message = `What the listener "${listener.name}" writes would come back to its own table, through ${names}.`;
    const fix = 'Sync a table in one direction only.';
    return objectionTo(flow, new MillraceError('SYNC_FEEDS_ITSELF', message, { fix }));
  });
}
