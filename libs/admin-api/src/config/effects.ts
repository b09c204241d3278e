import type { Effect } from '@millrace/api-client';
import type { StoredSync } from '@millrace/config-store';
import { type Connectors, covers, findConnector, findLookup, shouldRun, type TableName } from '@millrace/contracts';
import { parseExpression } from '@millrace/filter-language';
import { versionOf } from '@millrace/transforms';
import { type EditedFlow, type Flow, sourceIdentities } from '../rules/flow';
import { databaseOf } from '../rules/places';

/** No table has this name, so a pattern's own entry decides for it. */
const ANY_TABLE = '';

export const LISTENER_DELETED: Effect = {
  kind: 'delete',
  message: 'Its position and its dead letters are lost. The rows at its destination stay.',
};

/** What an edit will make a listener do, as far as the config shows it. */
export function effectsOn(flow: EditedFlow, connectors: Connectors): Effect[] {
  const { listener, was } = flow;
  if (!was?.listener.started) return [];
  const effects: Effect[] = [];
  const hasPosition = listener.generation === was.listener.generation;
  if (!hasPosition) effects.push({ kind: 'position', message: listener.generationCause!.message });
  const copy = hasPosition ? copyBesideStream(flow, was, connectors) : copyAtStart(flow, connectors);
  const proviso = listener.captureId === null ? ' That needs a source that can list them.' : '';
  if (copy) effects.push({ kind: 'recopy', message: copy + proviso });

  if (shouldRun(listener) && !shouldRun(was.listener)) {
    const { problem } = was.listener;
    const cause = problem ? `It had stopped itself (${problem.code})` : 'An operator had stopped it';
    effects.push({ kind: 'resume', message: `${cause}, and it runs again.` });
  }
  return effects;
}

function copyAtStart(flow: Flow, connectors: Connectors): string | undefined {
  const { listener, sync } = flow;
  const hasRows = tablesOf(flow, connectors).some((table) => !selectsEvents(flow, table, connectors));
  const copiesFirst = (): boolean | undefined =>
    findConnector(connectors.destinations, sync.destinationType).eventTermsOf?.(
      (sync as StoredSync).secrets?.destination ?? sync.destination,
    ).copiesAtFirstStart;
  const copies = listener.autoOffsetReset
    ? listener.autoOffsetReset === 'Earliest'
    : sync.rules.mode === 'mirror' || copiesFirst();
  return hasRows && copies ? 'All its rows are copied again.' : undefined;
}

function copyBesideStream(flow: Flow, was: Flow, connectors: Connectors): string | undefined {
  if (flow.sync.rules.mode !== 'mirror') return undefined;
  const [now, then] = [flow, was].map((each) => sourceIdentities(connectors, each));
  const mirrored = [...tablesOf(flow, connectors), ...tablesOf(was, connectors)].filter(
    (table) => covers(now, table) && covers(then, table) && !selectsEvents(flow, table, connectors),
  );
  const versions = mirrored.map((table) => [flow, was].map((each) => versionIn(each, table, connectors)));
  if (versions.some(([[rows], [oldRows]]) => rows !== oldRows))
    return 'Its rows are copied again, because its filter changes. Those outside the new one are deleted.';
  if (
    versions.some(([[, columns], [, oldColumns]]) => columns !== oldColumns) &&
    was.listener.autoOffsetReset !== 'Latest'
  )
    return 'Its rows are copied again, because its columns or rules change.';
  const moved = (['source', 'destination'] as const).find(
    (end) => databaseOf(flow[end], connectors) !== databaseOf(was[end], connectors),
  );
  return moved && mirrored.length > 0
    ? `Its ${moved} gets a new address. If that is another database, its rows are copied again.`
    : undefined;
}

function tablesOf(flow: Flow, connectors: Connectors): TableName[] {
  return sourceIdentities(connectors, flow).named.map(({ schema, name }) => ({ schema, name: name ?? ANY_TABLE }));
}

function selectsEvents({ listener }: Flow, table: TableName, { sources }: Connectors): boolean {
  const { filter } = findConnector(sources, listener.sourceType).selectionOf(listener.topic, table);
  return !!filter && parseExpression(filter, 'topic.filter').selectsEvents;
}

function versionIn({ listener, sync }: Flow, table: TableName, connectors: Connectors): ReturnType<typeof versionOf> {
  const source = findConnector(connectors.sources, listener.sourceType);
  const lookup = sync.lookup
    ? { columns: findLookup(connectors, sync.lookup).columnsOf(sync.lookup.request) }
    : undefined;
  const selectionOf = (name: TableName): ReturnType<typeof source.selectionOf> =>
    source.selectionOf(listener.topic, name);
  return versionOf({ selectionOf, constants: listener.constants, rules: sync.rules, lookup }, table);
}
