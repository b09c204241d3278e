import { MillraceError, findConnector, isOutage, problemOf, type LogTerms, type Problem } from '@millrace/contracts';
import { isDirect, sharedCaptureOf } from '@millrace/planner';
import { resourceNameOf, retainedLimitOf } from '@millrace/runtime';
import { environmentOf, type AdminApiOptions } from '../options';
import type { Captures } from './captures';
import type { Findings } from './findings';
import type { EditedFlow, Flow } from './flow';
import { type Objection, objectionTo } from './objection';

export function termsOf({ connectors }: AdminApiOptions, { listener, source }: Flow): LogTerms | undefined {
  return findConnector(connectors.sources, listener.sourceType).guard?.termsOf(source.attributes);
}

/** A slot or a managed publication that a user has named can serve one reader: a direct listener, or a capture. */
export function checkExclusiveNames(
  flows: readonly EditedFlow[],
  captures: Captures,
  options: AdminApiOptions,
  findings: Findings,
): Objection[] {
  const readerOf = ({ listener }: Flow): string => sharedCaptureOf(listener, options.topology) ?? listener.id;
  const known = new Map<Flow, readonly string[]>();
  const namesOf = (flow: Flow): readonly string[] => {
    if (!known.has(flow)) known.set(flow, termsOf(options, flow)?.exclusive ?? []);
    return known.get(flow)!;
  };
  const sharedName = (flow: Flow, other: Flow): string | undefined =>
    namesOf(flow).find((name) => namesOf(other).includes(name));
  const naming = flows.filter((flow) => namesOf(flow).length > 0);

  return naming.flatMap((flow) => {
    const { listener, source, was } = flow;
    if (listener === was?.listener && source === was.source) return [];
    const isSettled = was && source === was.source && readerOf(flow) === readerOf(was);
    const rival = naming.find(
      (other) =>
        !isSettled &&
        readerOf(other) !== readerOf(flow) &&
        sharedName(flow, other) &&
        captures.isOneDatabase(flow, other),
    );
    if (rival) {
      const cause = `The listeners "${listener.name}" and "${rival.listener.name}" would both need ${sharedName(flow, rival)}, which can serve only one reader.`;
      const fix =
        'List all the tables in one listener, or use a connection with other names. On the cluster route, the listeners of one connection are one reader.';
      return objectionTo(flow, new MillraceError('INVALID_CONFIG', cause, { fix, path: 'connectionAttributes' }));
    }
    // Once a reader has started, only its pump can tell its own slot from another's.
    const hasBegun = flows.some(
      (other) =>
        other.was?.listener.started &&
        sharedName(flow, other.was) &&
        (other === flow || readerOf(other) === readerOf(flow)),
    );
    const taken = !hasBegun && listener.status === 'Enabled' && takenBySomeoneElse(flow, options, findings);
    return taken ? objectionTo(flow, taken) : [];
  });
}

function takenBySomeoneElse(
  { listener, source, sync }: Flow,
  options: AdminApiOptions,
  findings: Findings,
): Problem | undefined {
  const { connectors, store, topology } = options;
  const { sourceType } = listener;
  const direct = isDirect(listener, topology);
  const limit = retainedLimitOf(connectors, {
    sourceType,
    connection: source.attributes,
    direct: direct ? { listener, sync } : undefined,
  });
  const check = async (): Promise<undefined> => {
    const connection = await store.admin.readSecretRefs(source.attributes);
    const resourceName = resourceNameOf(environmentOf(options), listener, direct);
    await findConnector(connectors.sources, sourceType).guard?.requireFree({ connection, resourceName }, limit);
  };
  return findings.ask(['free', sourceType, source.attributes, limit], () =>
    check().catch((error: unknown) => (isOutage(error) ? undefined : problemOf(error))),
  );
}
