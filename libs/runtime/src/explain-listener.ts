import type { ExplainedTable, Explanation } from '@millrace/api-client';
import {
  DEFAULT_TOPIC,
  describeProblem,
  dottedName,
  keyNamesOf,
  plainColumnsOf,
  problemOf,
  type ApplyStrategy,
  type Selection,
  type TopicConfig,
  type Topology,
} from '@millrace/contracts';
import { isDirect, workerTopicOf } from '@millrace/planner';
import { acrossRowsOf, checkPump, type ListenerToCheck, type TableFindings } from './check-listener';
import { chooseOrdering } from './ordering';
import type { PumpEnvironment } from './runtime-options';

type Flow = Pick<ListenerToCheck, 'listener' | 'sync'>;

const FILTER_REASONS = {
  none: 'It has no filter, so every row passes.',
  set: 'The filter names bare columns alone, so it defines a set of rows: one that enters is inserted, and one that leaves is deleted.',
  event:
    'The filter names Old., New., CHANGED or a parameter of the event, so it selects events: nothing is copied, swept or conflated.',
};
const UNCERTAINTY =
  ' The source sends no old values, so each update outside the set is sent as a delete, in case the row was in it.';

function routeOf({ listener }: Flow, topology: Topology): Explanation['route'] {
  if (!isDirect(listener, topology)) {
    const reads = listener.captureId ? "It shares its database's slot" : 'It reads its source itself';
    return { route: 'cluster', why: `${reads}, and its changes wait in Kafka.` };
  }
  const cause = topology === 'standalone' ? 'Standalone runs every listener direct' : 'Its route is direct';
  const waits = listener.captureId
    ? "it has a slot of its own, and its changes wait in the source's log"
    : 'its changes wait at the source, for as long as that keeps them';
  return { route: 'direct', why: `${cause}: ${waits}.` };
}

export function explainTable({
  input,
  filterKind,
  uncertaintyFix,
  output,
  apply,
  lookup,
}: TableFindings): ExplainedTable {
  return {
    table: dottedName(input),
    filter: { kind: filterKind, why: FILTER_REASONS[filterKind] + (uncertaintyFix ? UNCERTAINTY : '') },
    lookup,
    apply: { strategy: apply.strategy, why: apply.why },
    columns: plainColumnsOf(output),
    key: keyNamesOf(output),
  };
}

function topicOf(direct: boolean, topic: TopicConfig | undefined): Explanation['topic'] {
  if (direct)
    return { topic: null, why: `The direct route has no topic${topic ? ', so assignedTopic is unused' : ''}.` };
  return topic
    ? { topic: topic.name, why: 'It is assigned to it.' }
    : { topic: DEFAULT_TOPIC, why: 'It has no assignedTopic.' };
}

/** What is in force for a listener, and why. What only its servers can say is null while they refuse or are down. */
export async function explainListener(
  environment: PumpEnvironment,
  toCheck: Flow,
  topology: Topology,
  topic: TopicConfig | undefined,
): Promise<Explanation> {
  const { listener, sync } = toCheck;
  const direct = isDirect(listener, topology);
  const orderingWith = (acrossRows: ApplyStrategy['acrossRows']): Explanation['ordering'] => {
    if (direct)
      return {
        ordering: 'total',
        why: "On the direct route all its changes pass through one process, in the source's order.",
      };
    const { ordering, why } = listener.layout ?? chooseOrdering(listener, workerTopicOf(topic), acrossRows, sync);
    return { ordering, why };
  };
  const notes = [
    sync.paused && 'Its sync is paused.',
    sync.lookup &&
      `Its ${sync.lookup.connectionType} lookup and its mappings are made just before the destination is written to, in order for each key.`,
    (listener.topic as Selection).messageKeyExpression &&
      (sync.rules.mode === 'events'
        ? 'Changes are kept in order for each value of messageKeyExpression, in place of the key.'
        : `messageKeyExpression is checked, and a ${sync.destinationType} destination has no use for it.`),
  ].filter((note): note is string => Boolean(note));
  const fromConfig = { route: routeOf(toCheck, topology), topic: topicOf(direct, topic), notes };
  try {
    const findings = await checkPump(environment, toCheck);
    const tables = findings.map(explainTable);
    return { ...fromConfig, ordering: orderingWith(acrossRowsOf(findings)), tables, problem: null };
  } catch (error) {
    return { ...fromConfig, ordering: orderingWith(null), tables: null, problem: describeProblem(problemOf(error)) };
  }
}
