import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '@millrace/config-store';
import { type ConnectionAttributes, findConnector, type SyncConfig } from '@millrace/contracts';
import { checkListener } from '@millrace/runtime';
import { problemUnder } from '../input/faults';
import { environmentOf, type AdminApiOptions } from '../options';
import type { Findings } from './findings';
import { type EditedFlow } from './flow';
import { type Objection, objectionTo } from './objection';
import { Places } from './places';
import type { ServerVisits } from './server-visits';

/** Has each new or edited connection validated by its type, which must see its secrets to do so. By id. */
export function checkConnections(
  before: Catalog,
  after: Catalog,
  { connectors, store }: AdminApiOptions,
  findings: Findings,
): Map<string, Objection> {
  const stored = new Map(before.connections.map(({ id, attributes }) => [id, attributes]));
  const readers = new Map(after.listeners.map(({ connectionId, name }) => [connectionId, name]));
  const objections = new Map<string, Objection>();
  for (const { id, name, type, attributes } of after.connections) {
    if (isDeepStrictEqual(attributes, stored.get(id))) continue;
    const problem = findings.ask(['connection', type, attributes, name === null], () =>
      store.admin
        .readSecretRefs(attributes)
        .then(async (resolved) => void (await findConnector(connectors.connections, type).validate(resolved)))
        .catch((error: unknown) => problemUnder(name === null ? 'connectionAttributes' : '', error)),
    );
    if (problem)
      objections.set(id, { ...problem, ...(name === null ? { listener: readers.get(id) } : { connection: name }) });
  }
  return objections;
}

/** Tries each listener that the edit would set to new work against its servers. */
export function checkFlows(
  flows: readonly EditedFlow[],
  places: Places,
  options: AdminApiOptions,
  findings: Findings,
  visits: ServerVisits,
): Objection[] {
  const { connectors, store } = options;
  const earlier = new Places(
    flows.flatMap(({ was }) => was ?? []),
    connectors,
  );
  return flows.flatMap((flow) => {
    const { listener, source, sync, destination, was } = flow;
    const rivals = places.rivalsOf(flow);
    const isJoined =
      rivals.length > 0 && was?.listener.status === 'Enabled' && earlier.rivalsOf(was).length < rivals.length;
    if (!needsCheck(flow) && !isJoined) return [];
    const { sourceType, topic, constants, route, topicId, ordering } = listener;
    const check = async (
      sourceConnection: ConnectionAttributes,
      destinationConnection: ConnectionAttributes,
    ): Promise<void> => {
      await checkListener(environmentOf(options), {
        listener,
        sync: await store.admin.revealSync(sync),
        rivals,
        isStrict: true,
        sourceConnection,
        destinationConnection,
      });
    };
    const question = [
      'listener',
      listener.name,
      sourceType,
      source.attributes,
      topic,
      constants,
      route,
      topicId,
      ordering,
      rivals,
      settingsOf(sync),
      destination.attributes,
    ];
    const problems = findings.ask(question, () => visits.check(flow, check));
    if (!problems) visits.unchecked.add(listener.name);
    const throughOther = isJoined || (sync.name === was?.sync.name && sync !== was.sync);
    return (problems ?? [])
      .filter(({ code }) => needsCheck(flow) || code === 'OLD_VALUES_NEEDED')
      .map((problem) =>
        throughOther ? { ...problem, message: `For the listener "${listener.name}": ${problem.message}` } : problem,
      )
      .map((problem) => objectionTo(flow, problem));
  });
}

function needsCheck({ listener, source, sync, was }: EditedFlow): boolean {
  if (!was) return true;
  const old = was.listener;
  const repointed =
    listener.sourceType !== old.sourceType ||
    listener.connectionId !== old.connectionId ||
    listener.syncName !== old.syncName ||
    listener.topicId !== old.topicId ||
    listener.ordering !== old.ordering ||
    (listener.ordering === 'key' && listener.route !== old.route) ||
    !isDeepStrictEqual([listener.topic, listener.constants], [old.topic, old.constants]) ||
    (source.name === null && !isDeepStrictEqual(source.attributes, was.source.attributes));
  const needsToRun = old.status === 'Disabled' || !isDeepStrictEqual(settingsOf(sync), settingsOf(was.sync));
  return repointed || (listener.status === 'Enabled' && needsToRun);
}

/** Pausing always works, whatever state the servers are in. */
function settingsOf(sync: SyncConfig): object {
  return { ...sync, revision: undefined, paused: undefined };
}
