import { verdictOn } from './leftovers';
import type { Settings } from './settings';

/** The transforms of one connector that Millrace has an equal of. */
export interface Transforms {
  /** Each is the prefix of that transform's own settings. */
  readonly unwrap?: string;
  readonly outbox?: string;
  readonly route?: (topic: string) => string;
}

function routerOf(settings: Settings, prefix: string): Transforms['route'] {
  const [regex = '', replacement = ''] = ['regex', 'replacement'].map((key) => settings.take(prefix + key));
  try {
    const whole = new RegExp(`^(?:${regex})$`);
    return (topic) => topic.replace(whole, replacement.replaceAll('$0', '$$&').replace(/\$\{(\w+)\}/g, '$$<$1>'));
  } catch {
    settings.omit('blocking', `${prefix}regex`, 'It cannot be read. Name the topics by MAP_TABLE_ properties.');
    return undefined;
  }
}

/** The values of an unwrap's settings that pass a delete on as one. */
const PASSES_DELETES = {
  'delete.tombstone.handling.mode': ['tombstone', 'delete-to-tombstone'],
  'delete.handling.mode': ['none'],
  'drop.tombstones': ['false'],
};

function readUnwrap(settings: Settings, prefix: string): string {
  const advice = 'Millrace passes a delete on. For a mirror to keep or mark the row, give its sync onDropped.';
  for (const [key, values] of Object.entries(PASSES_DELETES))
    if (!values.includes(settings.take(prefix + key)?.toLowerCase() ?? values[0]))
      settings.omit('blocking', prefix + key, advice);
  return prefix;
}

/** Whatever this leaves of a transform's settings blocks the import. */
export function readTransforms(settings: Settings): Transforms {
  let found: Transforms = {};
  for (const alias of settings.list('transforms') ?? []) {
    const prefix = `transforms.${alias}.`;
    const type = settings.take(`${prefix}type`)?.split('.').at(-1)?.toLowerCase();
    if (type === 'extractnewrecordstate') found = { ...found, unwrap: readUnwrap(settings, prefix) };
    else if (type === 'eventrouter') found = { ...found, outbox: prefix };
    else if (type === 'regexrouter' && !found.route) found = { ...found, route: routerOf(settings, prefix) };
    else settings.omit('blocking', `${prefix}type`, verdictOn(prefix).advice);
  }
  return found;
}
