/** The parts of a dotted name, of which the last may be `ANY`. */
export type Name = readonly string[];

export const ANY = '*';

const MAX_ALTERNATIVES = 5_000;
const PLAIN_PART = /^[\p{L}\p{N}_ -]+$/u;

/** `a(b|c)` is `ab` and `ac`. */
function alternativesOf(pattern: string): string[] {
  let texts = [''];
  for (const [index, part] of pattern.split(/\((?:\?:)?([^()]*)\)/).entries()) {
    const choices = index % 2 === 1 ? part.split('|') : [part];
    if (texts.length * choices.length > MAX_ALTERNATIVES) return [pattern];
    texts = texts.flatMap((text) => choices.map((choice) => text + choice));
  }
  return pattern.includes('(') ? texts : pattern.split('|');
}

function nameOf(text: string, length: number): Name | undefined {
  const bare = text.replace(/^\^|\$$/g, '');
  const stem = bare.replace(/(\\?\.)?\.[*+]$/, '');
  const parts = stem.split(/\\?\./);
  if (!parts.every((part) => PLAIN_PART.test(part))) return undefined;
  const name = stem === bare ? parts : [...parts, ANY];
  return name.length === length ? name : undefined;
}

/** The names that one of Debezium's regular expressions spells out, or nothing if only a database could tell. */
export function namesOf(pattern: string, length: number): Name[] | undefined {
  const names = alternativesOf(pattern).map((text) => nameOf(text, length));
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** As in Debezium, letter case does not count. */
export function covers(pattern: Name, name: Name): boolean {
  return pattern.every((part, index) => part === ANY || part.toLowerCase() === name[index]?.toLowerCase());
}
