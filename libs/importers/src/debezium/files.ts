import { basename, extname } from 'node:path';
import type { Source } from '@millrace/config-file';
import { Pair, parseLines } from 'dot-properties';
import { isMap, isScalar, LineCounter, parseDocument, visit, type YAMLMap } from 'yaml';
import type { Draft } from '../draft';
import { parseJson } from '../exact-json';
import { linesOf } from '../lines';
import { CLASS, Settings, type Entry } from './settings';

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
    draft.refuse({ file: source.file, line: parsed.line }, `The file ${parsed.fault}.`, fix);
    return [];
  }
  // JSON is YAML, whose parser knows each key's line.
  const lineCounter = new LineCounter();
  const found: Settings[] = [];
  let isRefused = false;
  const entriesOf = ({ items }: YAMLMap): Entry[] =>
    items.flatMap(({ key, value }) => {
      if (!isScalar(key) || (isScalar(value) && value.value === null)) return [];
      const { line } = lineCounter.linePos(key.range?.[0] ?? 0);
      return { key: String(key.value), value: isScalar(value) ? String(value.source) : JSON.stringify(value), line };
    });
  visit(parseDocument(source.text, { lineCounter, uniqueKeys: false }), {
    Map(_, map, ancestors) {
      const entries = entriesOf(map);
      const type = entries.find(({ key }) => key.toLowerCase() === CLASS);
      if (!type) return undefined;
      if (!type.value.trim()) {
        isRefused = true;
        draft.refuse({ file: source.file, line: type.line }, `${CLASS} is empty.`, 'Fill it in.');
        return visit.SKIP;
      }
      const parent = ancestors.at(-2);
      const name = isMap(parent) ? parent.get('name') : undefined;
      found.push(settingsOf(source, entries, typeof name === 'string' ? name : undefined, draft));
      return visit.SKIP;
    },
  });
  if (found.length === 0 && !isRefused)
    draft.refuse({ file: source.file, line: 1 }, `Nothing in the file has ${CLASS}.`, NO_CONNECTOR);
  return found;
}

/** A connector's properties, or the worker's, which name the brokers and the converters. */
export function readProperties(source: Source, draft: Draft): Settings[] {
  const lines = linesOf(source.text);
  const entries = parseLines(source.text, true)
    .filter((node) => node instanceof Pair)
    .map(({ key, value, range }) => ({ key, value, line: lines.linePos(range[0]).line }));
  const settings = settingsOf(source, entries, undefined, draft);
  if (settings.has(CLASS) || settings.has('bootstrap.servers')) return [settings];
  draft.refuse(
    { file: source.file, line: 1 },
    `The file has neither ${CLASS} nor a worker's bootstrap.servers.`,
    NO_CONNECTOR,
  );
  return [];
}
