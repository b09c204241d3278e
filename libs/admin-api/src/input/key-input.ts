import { isObject, keyNamesOf, type TableShape } from '@millrace/contracts';
import { isLosslessNumber } from 'lossless-json';
import { Faults, quotable } from './faults';
import { readChoice } from './spelling';

/** In the order of `names`. A column that it lacks is undefined. */
function valuesOf(key: unknown, names: readonly string[]): { values: unknown[]; extra?: string } {
  if (Array.isArray(key)) return { values: key };
  if (!isObject(key) || isLosslessNumber(key)) return { values: [key] };
  const given = Object.keys(key);
  const used = names.map((name) => readChoice(name, given));
  return { values: used.map((name) => key[name]), extra: given.find((name) => !used.includes(name)) };
}

function textOf(value: unknown): string | undefined {
  if (isLosslessNumber(value)) return value.value;
  return typeof value === 'string' || typeof value === 'boolean' ? String(value) : undefined;
}

/** `keys` are from a body that was read with every digit of its numbers. */
export function readKeys(keys: readonly unknown[], table: TableShape): string[][] {
  const names = keyNamesOf(table);
  const example = `{${names.map((name) => `${JSON.stringify(name)}: ...`).join(', ')}}`;
  const fix = `Write it as ${example}, or as ${names.length === 1 ? 'that value alone' : 'a list of those values'}.`;
  const faults = new Faults();
  const read = keys.map((given, at) => {
    const refuse = (complaint: string): void => faults.add(`keys.${at}`, complaint, fix);
    const { values, extra } = valuesOf(given, names);
    if (extra !== undefined) refuse(`names ${quotable(extra)}, which is not a column of the source's key`);
    if (values.length !== names.length) refuse(`has ${values.length} of the key's values, and needs ${names.length}`);
    return names.map((name, place) => {
      const text = textOf(values[place]);
      if (text === undefined) refuse(`needs text, a number, true or false for ${name}`);
      return text ?? '';
    });
  });
  faults.throwIfAny();
  return read;
}
