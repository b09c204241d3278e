import { MillraceError } from '@millrace/contracts';
import type { Parameter, Render } from './parameters';
import { isParameter, type Token } from './tokens';

export type Escape = (value: string, parameter: Parameter) => string;

const asItIs = (text: string): string => text;

export function unfit({ name }: Parameter, cause: string): MillraceError {
  return new MillraceError('PARAMETER_UNFIT', `The value of @${name.replaceAll(' ', '')} ${cause}.`);
}

/** As other systems spell it: the source's own text, but `true` and `false` in full. */
export function spelled({ type, read }: Parameter): Render<string | null> {
  if (type !== 'boolean') return read;
  return (change, variables) => {
    const value = read(change, variables);
    return value === null ? null : String(value.startsWith('t'));
  };
}

/** NULL adds nothing. */
export function joined(tokens: readonly Token[], escape: Escape = asItIs): Render<string> {
  const parts = tokens.map((token): Render<string> => {
    if (!isParameter(token)) return () => token;
    const read = spelled(token);
    return (change, variables) => escape(read(change, variables) ?? '', token);
  });
  return (change, variables) => {
    let text = '';
    for (const part of parts) text += part(change, variables);
    return text;
  };
}

/** The parameter that is all there is, if one is. */
export function soleParameter(tokens: readonly Token[]): Parameter | undefined {
  return tokens.length === 1 && isParameter(tokens[0]) ? tokens[0] : undefined;
}
