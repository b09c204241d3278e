import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '@millrace/contracts';
import type { EntityManager } from 'typeorm';
import { connectionBody, listenerBody, referencesOf, syncBody, tokenBody, topicBody } from './bodies';
import type { Catalog } from './catalog';
import type { Database } from './database';

/** The author of what Millrace changes by itself. */
export const SYSTEM_AUTHOR = 'millrace';
export const RESOURCE_KINDS = ['connection', 'topic', 'sync', 'listener', 'token'] as const;
export const CONFIG_ACTIONS = ['create', 'update', 'delete'] as const;
export const DEEDS = ['backfill', 'verify', 'replay', 'discard', 'sequences', 'cancel'] as const;

export interface LoggedChange {
  /** Rises in the order of commit. */
  readonly id: string;
  readonly at: Date;
  readonly by: string;
  readonly resource: (typeof RESOURCE_KINDS)[number];
  readonly name: string;
  readonly action: (typeof CONFIG_ACTIONS | typeof DEEDS)[number];
  readonly before: JsonObject | null;
  readonly after: JsonObject | null;
}

type NewChange = Omit<LoggedChange, 'id' | 'at'>;

interface Entry {
  readonly resource: LoggedChange['resource'];
  readonly name: string;
  readonly body: JsonObject;
  /** Compared, and never logged. It has the secrets, and ids in place of names that can change. */
  readonly content: unknown;
}

function entriesOf(catalog: Catalog): Map<string, Entry> {
  const references = referencesOf(catalog);
  const entries = new Map<string, Entry>();
  const add = (resource: Entry['resource'], key: string, name: string, body: JsonObject, content: unknown): unknown =>
    entries.set(`${resource} ${key}`, { resource, name, body: { name, ...body }, content });

  for (const row of catalog.connections) if (row.name) add('connection', row.id, row.name, connectionBody(row), row);
  for (const row of catalog.topics) add('topic', row.id, row.name, topicBody(row), row);
  for (const row of catalog.syncs) add('sync', row.name, row.name, syncBody(row, references), row);
  for (const row of catalog.listeners) {
    const source = references.connections.get(row.connectionId);
    // A problem's message may quote a row's values.
    const body = {
      ...listenerBody(row, references),
      generation: row.generation,
      replaysFrom: row.replay?.from,
      code: row.problem?.code,
    };
    add('listener', row.id, row.name, body, [{ ...row, revision: 0 }, source?.name ?? source]);
  }
  for (const row of catalog.tokens) add('token', row.name, row.name, tokenBody(row), row);
  return entries;
}

/** Both catalogs are as the store read them, in the transaction of `manager`. */
export async function logChanges(manager: EntityManager, before: Catalog, after: Catalog, by: string): Promise<void> {
  const [earlier, later] = [entriesOf(before), entriesOf(after)];
  const changes: NewChange[] = [];
  for (const [key, { resource, name }] of new Map([...earlier, ...later])) {
    const [was, is] = [earlier.get(key), later.get(key)];
    if (isDeepStrictEqual(was?.content, is?.content)) continue;
    const action = was ? (is ? 'update' : 'delete') : 'create';
    changes.push({ by, resource, name, action, before: was?.body ?? null, after: is?.body ?? null });
  }
  await log(manager, changes);
}

/** What someone had a listener do. Viewers read the `details`. */
export interface Deed {
  readonly by: string;
  readonly listener: string;
  readonly action: (typeof DEEDS)[number];
  readonly details: JsonObject;
}

export function logDeed(manager: EntityManager, { by, listener, action, details }: Deed): Promise<void> {
  return log(manager, [{ by, resource: 'listener', name: listener, action, before: null, after: details }]);
}

async function log(manager: EntityManager, changes: readonly NewChange[]): Promise<void> {
  const texts = (['by', 'resource', 'name', 'action'] as const).map((field) => changes.map((change) => change[field]));
  const bodies = (['before', 'after'] as const).map((field) =>
    changes.map((change) => change[field] && JSON.stringify(change[field])),
  );
  await manager.query(
    `INSERT INTO millrace_store.changes (author, resource, name, action, before, after)
     SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::json[], $6::json[])`,
    [...texts, ...bodies],
  );
}

export interface ChangesPage {
  readonly resources: readonly LoggedChange['resource'][];
  readonly olderThan?: string;
  readonly limit: number;
}

/** Newest first. */
export function readChanges(database: Database, { resources, olderThan, limit }: ChangesPage): Promise<LoggedChange[]> {
  return database.query(
    `SELECT id, made_at AS at, author AS by, resource, name, action, before, after FROM millrace_store.changes
     WHERE resource = ANY ($1) AND ($2::bigint IS NULL OR id < $2) ORDER BY id DESC LIMIT $3`,
    [resources, olderThan ?? null, limit],
  );
}
