import { allOf, applyConfig, type Config, type MillraceClient, type Plan } from '@millrace/api-client';
import { dottedName, someOf } from '@millrace/contracts';
import { ENABLED, hasStopped } from '../listeners/health';
import { reworded } from '../shell/failure';
import { MARKS, noticeLines } from '../terminal/notice';
import type { Ends } from './ends';
import type { Reporter } from './reporter';
import { sourceTypeOf, type Choice } from './tables';

interface Wanted {
  readonly ends: Ends;
  readonly choice: Choice;
  readonly filter?: string;
}

export const connectionsOf = ({ source, destination }: Ends): Config['connections'] => ({
  source: source.connection,
  destination: destination.connection,
});

function configOf(ends: Ends, { topics }: Choice): Config {
  const { connection, path: topicPrefix } = ends.destination;
  const destination = { type: connection.type, connection: 'destination', topicPrefix };
  const listener = {
    eventConnectorType: sourceTypeOf(ends.source),
    connectionAttributes: { connection: 'source' },
    dataSyncConfig: 'sync',
    ...ENABLED,
  };
  return {
    connections: connectionsOf(ends),
    syncs: { sync: { destination } },
    listeners: Object.fromEntries(Object.entries(topics).map(([name, topic]) => [name, { ...listener, topic }])),
  };
}

/** Those of the saved listeners. It is only for a note, so a listener that cannot tell has none. */
async function tablesOf(client: MillraceClient): Promise<string[]> {
  const names: string[] = [];
  for (const listener of await client.listeners.all()) {
    const tables = await allOf((page) => client.listenerTables(listener.name, page)).catch(() => []);
    names.push(...tables.map(dottedName));
  }
  return names;
}

function refuse(error: unknown): never {
  const fix = 'Correct --table, or create the table.';
  throw reworded(error, (fault) =>
    fault.code === 'TABLE_MISSING' && fault.path?.includes('.topic.') ? { ...fault, fix } : fault,
  );
}

const effectsOf = ({ changes }: Plan): string[] =>
  changes
    .flatMap(({ effects }) => effects)
    .flatMap(({ kind, message }) => (kind === 'recopy' || kind === 'position' ? message : []));

/** Saves all or nothing, once the API has tried it against both servers. */
export async function save(
  client: MillraceClient,
  { ends, choice, filter }: Wanted,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<void> {
  const resumed = (await client.listeners.all()).some(({ name }) => Object.hasOwn(choice.topics, name));
  const before = await tablesOf(client);
  const plan = await applyConfig(client, { config: configOf(ends, choice), prune: true }, { signal }).catch(refuse);
  // An apply leaves a listener that stopped itself as it is, but whoever runs this again has mended the cause.
  for (const { name } of (await client.listeners.all()).filter(hasStopped))
    await client.listeners.patch(name, ENABLED, { signal }).catch(refuse);
  const after = new Set(before.length > 0 && plan.changes.length > 0 ? await tablesOf(client) : before);
  const dropped = after.size > 0 ? before.filter((table) => !after.has(table)) : [];

  const notes = [...new Set(effectsOf(plan))];
  if (dropped.length > 0) notes.push(`No longer synced, and left as they are at the destination: ${someOf(dropped)}`);
  if (!resumed && ends.destination.connection.type === 'http')
    notes.push('A webhook gets the changes from now on, and not the rows that exist.');
  reporter.tell(
    'started',
    { resumed, notes },
    [MARKS.ok, ` ${resumed ? 'Resuming' : 'Tables  '}     ${someOf(choice.tables, 8)}`],
    ...(filter ? [[MARKS.ok, ` Filter       ${filter}`]] : []),
    ...notes.flatMap((message) => noticeLines({ level: 'warning', message })),
  );
}
