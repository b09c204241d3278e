import { basename, extname } from 'node:path';
import type { Source } from '@millrace/config-file';
import { Pair, parseLines } from 'dot-properties';
import { isMap, isScalar, LineCounter, parseDocument, visit, type YAMLMap } from 'yaml';
import type { Draft } from '../draft';
import { lineAt, parseJson } from '../exact-json';
import { Settings, type Entry } from './settings';

const CLASS = 'connector.class';
const NO_CONNECTOR = 'Give a connector as Kafka Connect takes or lists it, or a Listener Config table saved as CSV.';

function settingsOf(source: Source, entries: readonly Entry[], name: string | undefined, draft: Draft): Settings {
  const own = entries.find(({ key }) => key.toLowerCase() === 'name')?.value.trim();
  return new Settings(own ?? name ?? basename(source.file, extname(source.file)), source.file, entries, draft);
}

/** Finds the connectors at any depth: a bare config, `{name, config}`, a list of those, or Connect's expanded list. */
export function readJson(source: Source, draft: Draft): Settings[] {
  const parsed = parseJson(source.text);
  if ('fault' in parsed) {
    const fix = 'Correct it. JSON has no comments, and no comma before a closing bracket.';
    draft.refuse(`${source.file}:${parsed.line}`, `The file ${parsed.fault}.`, fix);
    return [];
  }
  // JSON is YAML, whose parser knows each key's line.
  const lineCounter = new LineCounter();
  const found: Settings[] = [];
  const entriesOf = ({ items }: YAMLMap): Entry[] =>
    items.flatMap(({ key, value }) => {
      if (!isScalar(key) || (isScalar(value) && value.value === null)) return [];
      const { line } = lineCounter.linePos(key.range?.[0] ?? 0);
      return { key: String(key.value), value: isScalar(value) ? String(value.source) : JSON.stringify(value), line };
    });
  visit(parseDocument(source.text, { lineCounter, uniqueKeys: false }), {
    Map(_, map, ancestors) {
      if (!entriesOf(map).some(({ key }) => key.toLowerCase() === CLASS)) return undefined;
      const parent = ancestors.at(-2);
      const name = isMap(parent) ? parent.get('name') : undefined;
      found.push(settingsOf(source, entriesOf(map), typeof name === 'string' ? name : undefined, draft));
      return visit.SKIP;
    },
  });
  if (found.length === 0) draft.refuse(`${source.file}:1`, `Nothing in the file has ${CLASS}.`, NO_CONNECTOR);
  return found;
}

/** A connector's properties, or the worker's, which name the brokers and the converters. */
export function readProperties(source: Source, draft: Draft): Settings[] {
  const entries = parseLines(source.text, true)
    .filter((node) => node instanceof Pair)
    .map(({ key, value, range }) => ({ key, value, line: lineAt(source.text, range[0]) }));
  const settings = settingsOf(source, entries, undefined, draft);
  if (settings.has(CLASS) || settings.has('bootstrap.servers')) return [settings];
  draft.refuse(`${source.file}:1`, `The file has neither ${CLASS} nor a worker's bootstrap.servers.`, NO_CONNECTOR);
  return [];
}
