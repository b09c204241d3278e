import type { FeedContext } from '@millrace/connector-kit';
import { MillraceError, type Column } from '@millrace/contracts';
import { unbracketed } from '@millrace/filter-language';
import { mappedNames } from '@millrace/json-columns';
import type { KafkaTopic } from './topic';

export type Naming = Pick<FeedContext<KafkaTopic, unknown>, 'topic' | 'sync'>;

const isSame = (first: string, second = ''): boolean =>
  unbracketed(first).toLowerCase() === unbracketed(second).toLowerCase();

function beforeAlias({ topic }: Naming, name: string): string {
  return unbracketed(topic.fields?.find(({ alias }) => isSame(name, alias))?.column ?? name);
}

/** The sync's key in the source's names. None, if it has none or calculates it. */
function syncKeyOf(naming: Naming): string[] {
  const { key = [], mappings } = naming.sync;
  const sources = key.map((name) => mappings?.find(({ target }) => isSame(name, target)) ?? { source: name });
  return sources.every((mapping) => 'source' in mapping)
    ? sources.map(({ source }) => beforeAlias(naming, source))
    : [];
}

/** The source's columns that the listener's key and its sync's config name. */
export function namesInUse(naming: Naming): string[] {
  return [
    ...(naming.topic.key ?? syncKeyOf(naming)),
    ...mappedNames(naming.sync.mappings).map((name) => beforeAlias(naming, name)),
  ];
}

/** In any letter case, an exact match first. */
export function indexOfName(names: readonly string[], name: string): number {
  return names.includes(name) ? names.indexOf(name) : names.findIndex((other) => isSame(other, name));
}

/** The names of the columns that the config makes the key. None, if it leaves that to the messages. */
export function chosenKey(naming: Naming, columns: readonly Pick<Column, 'name'>[]): string[] {
  const names = columns.map(({ name }) => name);
  const found = (naming.topic.key ?? syncKeyOf(naming)).map((name, at) => {
    const index = indexOfName(names, name);
    // A sync's key may name a constant too.
    if (index >= 0 || !naming.topic.key) return names[index];
    throw new MillraceError('INVALID_CONFIG', `topic.key names ${name}, and there is no such column.`, {
      path: `topic.key.${at}`,
      fix: `Name some of: ${names.slice(0, 50).join(', ')}.`,
    });
  });
  return [...new Set(found.filter(Boolean))];
}
