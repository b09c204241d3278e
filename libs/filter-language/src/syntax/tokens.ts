import { Fault, shorten } from '../faults';
import type { Span } from './tree';

export interface Token extends Span {
  /** A `name` is in brackets or double quotes, and so is never a keyword as a `word` can be. */
  readonly kind: 'word' | 'name' | 'parameter' | 'number' | 'string' | 'symbol' | 'end';
  readonly text: string;
  /** A symbol, or a word in upper case. Empty for the rest. */
  readonly keyword: string;
}

const BLANK = /\s+|--.*|\/\*[^]*?\*\//y;
const PATTERNS = [
  ['number', /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy],
  ['word', /[\p{L}_][\p{L}\p{M}\p{N}_$]*/uy],
  ['parameter', /@[\p{L}\p{M}\p{N}_$]+/uy],
  ['symbol', /<>|<=|>=|![=<>]|\|\||::|\/(?!\*)|=(?!=)|-(?!>)|[+*%<>(),.]/y],
] as const;
const CLOSERS: Partial<Record<string, string>> = { "'": "'", '"': '"', '[': ']' };
const CURLY_QUOTE = /[‘’‚‛“”„‟]/;
const STRAIGHTEN = "Type a straight quote (') in its place. Word processors and chat programs curl them.";
const FIXES: Partial<Record<string, string>> = {
  '=': 'Compare with a single =.',
  '&': 'Write AND.',
  '!': 'Write NOT, or != to compare.',
  '`': 'Put a name in square brackets, and text in single quotes.',
  ';': 'Remove it: this is one expression, not a statement.',
  '-': "Read JSON with JSON_VALUE([Column], '$.key').",
};

export const bracketed = (name: string): string => `[${name.replaceAll(']', ']]')}]`;

/** A column's name as a config gives it, with or without brackets. */
export const unbracketed = (typed: string): string => typed.trim().replace(/^\[(.*)\]$/, '$1');

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

function unclosed(text: string, start: number, closer: string): Fault {
  const rest = text.slice(start);
  const span = { start, end: text.length };
  const complaint = `the ${closer === ']' ? 'bracket' : 'quote'} that opens ${shorten(rest)} is never closed`;
  const curly = closer === "'" && CURLY_QUOTE.exec(rest);
  if (curly) return new Fault(`${complaint}: ${curly[0]} is a curly quote`, STRAIGHTEN, span);
  return new Fault(complaint, `Close it with ${closer}. To have one inside, write it twice.`, span);
}

function readQuoted(text: string, start: number, closer: string): Token {
  let close = text.indexOf(closer, start + 1);
  while (close >= 0 && text[close + 1] === closer) close = text.indexOf(closer, close + 2);
  if (close < 0) throw unclosed(text, start, closer);
  const inner = text.slice(start + 1, close).replaceAll(closer + closer, closer);
  return { kind: closer === "'" ? 'string' : 'name', text: inner, keyword: '', start, end: close + 1 };
}

function stray(text: string, start: number): Fault {
  const [character] = text.slice(start, start + 2);
  const span = { start, end: start + 1 };
  if (CURLY_QUOTE.test(character)) return new Fault(`${character} is a curly quote`, STRAIGHTEN, span);
  if (character === '/') return new Fault('the comment is never closed', 'Close it with */.', span);
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  const shown = matchAt(/==|&&|->>?|[!-~]/y, text, start) ?? `the character ${code}`;
  return new Fault(`${shown} is not part of the language`, FIXES[character], span);
}

function readToken(text: string, start: number): Token {
  // SQL Server marks Unicode text as N'…'.
  if (matchAt(/N'/iy, text, start)) return { ...readQuoted(text, start + 1, "'"), start };
  const closer = CLOSERS[text[start]];
  if (closer) return readQuoted(text, start, closer);
  for (const [kind, pattern] of PATTERNS) {
    const found = matchAt(pattern, text, start);
    if (!found) continue;
    const keyword = kind === 'word' || kind === 'symbol' ? found.toUpperCase() : '';
    return { kind, text: kind === 'parameter' ? found.slice(1) : found, keyword, start, end: start + found.length };
  }
  throw stray(text, start);
}

/** Reads no further than it is asked to, so that the first fault in the text is the one reported. */
export class Tokens {
  private readonly ahead: Token[] = [];
  private offset = 0;
  /** Where the last token taken ends. */
  end = 0;

  constructor(private readonly text: string) {}

  peek(skipped = 0): Token {
    while (this.ahead.length <= skipped) this.ahead.push(this.read());
    return this.ahead[skipped];
  }

  take(): Token {
    const token = this.ahead.shift() ?? this.read();
    this.end = token.end;
    return token;
  }

  accept(keyword: string): boolean {
    const found = this.peek().keyword === keyword;
    if (found) this.take();
    return found;
  }

  expect(keyword: string, wanted = keyword): void {
    if (!this.accept(keyword)) throw this.unexpected(wanted);
  }

  unexpected(wanted: string, fix?: string): Fault {
    const token = this.peek();
    const found = token.kind === 'end' ? 'the end' : shorten(this.text.slice(token.start, token.end));
    return new Fault(`expected ${wanted} but found ${found}`, fix, token);
  }

  private read(): Token {
    const { text } = this;
    for (let blank; (blank = matchAt(BLANK, text, this.offset));) this.offset += blank.length;
    if (this.offset >= text.length) return { kind: 'end', text: '', keyword: '', start: text.length, end: text.length };
    const token = readToken(text, this.offset);
    this.offset = token.end;
    return token;
  }
}
