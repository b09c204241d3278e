import { isDeepStrictEqual } from 'node:util';
import { appDown, findRegistered, MillraceError, type RegisteredType } from '@millrace/contracts';
import { isDirect } from '@millrace/planner';
import { placeKeyOf } from '@millrace/runtime';
import type { AdminApiOptions } from '../options';
import type { EditedFlow } from './flow';
import { type Objection, objectionTo } from './objection';

/** What a listener cannot have, because one of its ends is a connector app's. */
export function findAppMisfits(flows: readonly EditedFlow[], { apps, topology }: AdminApiOptions): Objection[] {
  return flows.flatMap((flow) => {
    const { listener, sync, was } = flow;
    if (listener === was?.listener && sync === was.sync) return [];
    const source = findRegistered(apps.registered, 'source', listener.sourceType);
    const destination = findRegistered(apps.registered, 'destination', sync.destinationType);
    const direct = isDirect(listener, topology);

    if (topology === 'cluster' && direct && source && destination && source.app !== destination.app) {
      const misfit = new MillraceError(
        'INVALID_CONFIG',
        `The listener "${listener.name}" cannot be direct: no one process has both the source of the app "${source.app}" and the destination of the app "${destination.app}".`,
        { path: 'route', fix: 'Set route to cluster, or put both connectors in one app.' },
      );
      return objectionTo(flow, misfit);
    }
    if (!direct && destination && listener.topicId !== null) {
      const misfit = new MillraceError(
        'INVALID_CONFIG',
        `The listener "${listener.name}" cannot have an assignedTopic: the app "${destination.app}" reads a topic of its own.`,
        { path: 'assignedTopic', fix: 'Leave it out.' },
      );
      return objectionTo(flow, misfit);
    }
    // Only its app can say whether the position still holds.
    if (source && was && movesOnceStarted(flow) && ![listener, was.listener].every((each) => apps.knowsTableOf(each)))
      throw cannotJudge(source);
    return [];
  });
}

function movesOnceStarted({ listener, sync, was }: EditedFlow): boolean {
  if (!was?.listener.started || listener.sourceType !== was.listener.sourceType) return false;
  const place = ({ destination }: EditedFlow['sync']): unknown => [destination.table, destination.schema];
  return (
    placeKeyOf(listener.topic) !== placeKeyOf(was.listener.topic) || !isDeepStrictEqual(place(sync), place(was.sync))
  );
}

const cannotJudge = (source: RegisteredType): MillraceError =>
  appDown(source, 'is not running, and has to check this change');
