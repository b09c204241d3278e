import { type DiscoveredTable, type JsonObject, sqlWord } from '@millrace/api-client';
import { isObject } from '@millrace/contracts';
import { changed, listOf, textOf } from '../forms/schema';

/** One of a topic's `tables`: a table or a pattern, with its options. */
export type Entry = JsonObject & { readonly name: string };
type Table = Pick<DiscoveredTable, 'schema' | 'name' | 'quotedName'>;

/** What the list of tables sets in a topic. */
export const SELECTION_KEYS = ['table', 'tables', 'excludeTables'];

const isPattern = (text: string): boolean => /\.\s*\*$/.test(text.trim());
const hasOptions = (entry: Entry): boolean => Object.keys(entry).length > 1;
const placeOf = (schema: string, name: string | null): string => JSON.stringify([schema, name]);

/** The schema and the name that a text means in SQL. A pattern has no name. */
function partsOf(text: string): [schema: string, name: string | null] {
  const parts = (text.trim().match(/"(?:[^"]|"")+"|[^".]+/g) ?? []).map((part) =>
    part.startsWith('"')
      ? part.slice(1, -1).replaceAll('""', '"')
      : part.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  );
  return parts.length === 1 ? ['public', parts[0]] : [parts[0], isPattern(text) ? null : parts[1]];
}

export const patternFor = (schema: string): string =>
  `${/^[a-z_][a-z\d_]*$/.test(schema) ? schema : sqlWord(schema)}.*`;

/** The tables that a topic chooses. Each change gives the topic that results. */
export class Selection {
  private readonly named = new Map<string, Entry>();
  private readonly excluded = new Map<string, string>();
  private readonly rest: JsonObject;

  constructor(private readonly topic: JsonObject) {
    const { table, tables, excludeTables, ...rest } = topic;
    // With one table the topic's filter is that table's own, and must not spread to the next that is picked.
    const given = table === undefined ? listOf(tables) : [changed({ name: table }, { filter: rest.filter })];
    this.rest = table === undefined ? rest : changed(rest, { filter: undefined });
    for (const item of given) {
      const entry = (isObject(item) ? item : { name: item }) as Entry;
      this.named.set(placeOf(...partsOf(textOf(entry.name))), entry);
    }
    for (const text of listOf(excludeTables).map(textOf)) this.excluded.set(placeOf(...partsOf(text)), text);
  }

  get entries(): Entry[] {
    return [...this.named.values()];
  }

  hasSchema(schema: string): boolean {
    return this.named.has(placeOf(schema, null));
  }

  has({ schema, name }: Table): boolean {
    const place = placeOf(schema, name);
    return this.named.has(place) || (this.hasSchema(schema) && !this.excluded.has(place));
  }

  entryOf({ schema, name, quotedName }: Table): Entry {
    return this.named.get(placeOf(schema, name)) ?? { name: quotedName };
  }

  /** Where the topic holds a table's options. */
  pathOf(table: Table): string {
    return this.topic.table === undefined ? `topic.tables.${this.entries.indexOf(this.entryOf(table))}` : 'topic';
  }

  adding(tables: readonly Table[], options: JsonObject = {}): JsonObject {
    return this.edited((next) => {
      for (const table of tables) {
        const [place, entry] = [placeOf(table.schema, table.name), changed(this.entryOf(table), options) as Entry];
        next.excluded.delete(place);
        if (hasOptions(entry) || !this.hasSchema(table.schema)) next.named.set(place, entry);
        else next.named.delete(place);
      }
    });
  }

  /** `unfit` are those of its tables that cannot be synced as they are. */
  addingSchema(schema: string, unfit: readonly Table[]): JsonObject {
    return this.edited((next) => {
      for (const [place, entry] of this.named)
        if (partsOf(entry.name)[0] === schema && !hasOptions(entry)) next.named.delete(place);
      next.named.set(placeOf(schema, null), { name: patternFor(schema) });
      for (const { name, quotedName } of unfit)
        if (!next.named.has(placeOf(schema, name))) next.excluded.set(placeOf(schema, name), quotedName);
    });
  }

  /** Of a table or a pattern, as SQL writes it. */
  removing(text: string): JsonObject {
    const [schema, name] = partsOf(text);
    return this.edited((next) => {
      next.named.delete(placeOf(schema, name));
      if (name !== null && this.hasSchema(schema)) next.excluded.set(placeOf(schema, name), text);
      if (name !== null) return;
      for (const [place, excluded] of this.excluded) if (partsOf(excluded)[0] === schema) next.excluded.delete(place);
    });
  }

  cleared(): JsonObject {
    return this.rest;
  }

  private edited(edit: (next: Selection) => void): JsonObject {
    const next = new Selection(this.topic);
    edit(next);
    const { entries, rest } = next;
    if (entries.length === 0) return rest;
    const [{ name, filter, ...others }] = entries;
    const isPlain = entries.length === 1 && !isPattern(name) && Object.keys(others).length === 0;
    if (isPlain && rest.filter === undefined) return changed(rest, { table: name, filter });
    return changed(rest, {
      tables: entries.map((entry) => (hasOptions(entry) ? entry : entry.name)),
      excludeTables: next.excluded.size > 0 ? [...next.excluded.values()] : undefined,
    });
  }
}
