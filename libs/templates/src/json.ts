import type { Json } from '@millrace/contracts';
import { isJson } from '@millrace/filter-language';
import { jsonKindOf } from '@millrace/values';
import { invalidTemplate, type Parameter, type Parameters, type Render } from './parameters';
import { joined, soleParameter, spelled, unfit } from './text';
import { REFERENCE, memberName, parameterOf, tokenise, type Token } from './tokens';

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
const STRINGS_AND_PARAMETERS = new RegExp(String.raw`("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|${REFERENCE}`, 'gsu');

/** Numbers keep every digit. NaN and the infinities, which JSON lacks, are strings. */
function typedValue(parameter: Parameter): Render<string> {
  const [read, kind] = [spelled(parameter), jsonKindOf(parameter.type)];
  return (change, variables) => {
    const value = read(change, variables);
    if (value === null) return 'null';
    if (kind === 'json' && !isJson(value)) throw unfit(parameter, 'is not JSON');
    return kind === 'string' || (kind === 'number' && !NUMBER.test(value)) ? JSON.stringify(value) : value;
  };
}

function stringValue(tokens: readonly Token[]): Render<string> {
  const sole = soleParameter(tokens);
  const read = sole ? spelled(sole) : joined(tokens);
  return (change, variables) => JSON.stringify(read(change, variables));
}

function compileJsonText(text: string, path: string, parameters: Parameters, typesStrings: boolean): Render<string> {
  if (!isJson(text.replace(STRINGS_AND_PARAMETERS, (found, quoted?: string) => (quoted ? found : ' null ')))) {
    throw invalidTemplate(
      path,
      'is not JSON',
      'Put each parameter in a string or in the place of a value, or name another format in a Content-Type header.',
    );
  }
  const parts: Render<string>[] = [];
  const keep = (kept: string): number => parts.push(() => kept);
  let end = 0;
  for (const { 0: found, 1: quoted, 2: colon, index } of text.matchAll(STRINGS_AND_PARAMETERS)) {
    if (!found.includes('@')) continue;
    keep(text.slice(end, index));
    end = index + found.length;
    if (!quoted) parts.push(typedValue(parameterOf(found, path, parameters)));
    else if (colon) keep(memberName(found, path));
    else {
      const tokens = tokenise(JSON.parse(quoted) as string, path, parameters);
      const sole = typesStrings && soleParameter(tokens);
      parts.push(sole ? typedValue(sole) : stringValue(tokens));
    }
  }
  keep(text.slice(end));
  return (change, variables) => parts.map((part) => part(change, variables)).join('');
}

/**
 * In text, a bare `@Id` is a value of its column's type and `"@Id"` is a string. In an object or an array, which has
 * no way to write the first, a string that is just one parameter stands for it.
 */
export function compileJson(template: Json, path: string, parameters: Parameters): Render<string> {
  return typeof template === 'string'
    ? compileJsonText(template, path, parameters, false)
    : compileJsonText(JSON.stringify(template), path, parameters, true);
}
