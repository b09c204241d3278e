import { isDeepStrictEqual } from 'node:util';
import { MillraceError, SELECTION_PROPERTIES, type Connectors } from '@millrace/contracts';
import { type EditedFlow, type Flow, sharePlace } from './flow';
import { type Objection, objectionTo } from './objection';
import { haveDistinctConstants, type Places } from './places';

const readBy = ({ topic }: Flow['listener']): object =>
  Object.fromEntries(Object.entries(topic).filter(([key]) => !(key in SELECTION_PROPERTIES)));

function readOneSource({ listener: first }: Flow, { listener: second }: Flow): boolean {
  if (first.captureId && second.captureId) return first.captureId === second.captureId;
  // Two topics or queries may well have one name for their table.
  const isSameFeed = first.sourceType !== second.sourceType || isDeepStrictEqual(readBy(first), readBy(second));
  return first.connectionId === second.connectionId && isSameFeed;
}

/** Two listeners that mirror one table into one table would undo each other's writes. */
export function findDuplicates(
  flows: readonly EditedFlow[],
  places: Places<EditedFlow>,
  connectors: Connectors,
): Objection[] {
  const clashes = (flow: Flow, other: Flow): boolean =>
    readOneSource(flow, other) &&
    [flow, other].every(({ sync }) => sync.rules.mode === 'mirror') &&
    !haveDistinctConstants(flow.listener.constants, other.listener.constants) &&
    flow.destination.id === other.destination.id &&
    sharePlace(connectors, flow, other);

  const named = new Set<Flow>();
  // Of two new ones, the later is the duplicate.
  return flows.toReversed().flatMap((flow) => {
    const { listener, sync, was } = flow;
    if ((listener === was?.listener && sync === was.sync) || named.has(flow)) return [];
    const twin = places
      .writersNear(flow)
      .find((other) => other !== flow && clashes(flow, other) && !(was && other.was && clashes(was, other.was)));
    if (!twin) return [];
    named.add(twin);
    const duplicate = new MillraceError(
      'DUPLICATE_LISTENER',
      `The listeners "${twin.listener.name}" and "${listener.name}" would copy the same source into the same destination.`,
      { path: sync === was?.sync || !was ? 'dataSyncConfig' : 'destination' },
    );
    return objectionTo(flow, duplicate);
  });
}
