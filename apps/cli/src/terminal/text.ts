import picocolors from 'picocolors';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** One line. Its strings are always shown as text, so only these styles can bring an escape sequence. */
export type Text = string | { readonly style: Style; readonly text: Text } | readonly Text[];

const styled =
  (style: Style) =>
  (text: Text): Text => ({ style, text });

export const bold = styled('bold');
export const dim = styled('dim');
export const red = styled('red');
export const green = styled('green');
export const yellow = styled('yellow');
export const cyan = styled('cyan');

/** What a terminal would obey, or what would reorder or break a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const COLOURS = picocolors.createColors(true);

const escape = (character: string): string =>
  NAMED[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const safe = (text: string): string => text.replace(UNSAFE, escape);

/** The same value to a parser, and safe on a terminal. */
export const safeJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).split('\n').map(safe).join('\n');

export function render(text: Text, colour = false): string {
  if (typeof text === 'string') return safe(text);
  if (!('style' in text)) return text.map((part) => render(part, colour)).join('');
  const inner = render(text.text, colour);
  return colour ? COLOURS[text.style](inner) : inner;
}

export const joined = (parts: readonly Text[], separator: Text): Text =>
  parts.flatMap((part, index) => (index === 0 ? [part] : [separator, part]));
