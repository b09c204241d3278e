import { Composer, type CST, type ErrorCode, Lexer, LineCounter, type ParsedNode, Parser } from 'yaml';
import { type FileFault, fileFault, type Place } from './file-fault';
import type { Source } from './load-sources';

/** Later ones mostly follow from these. */
const MAX_SYNTAX_FAULTS = 10;
const MAX_NESTING = 100;

const QUOTE_IT = 'Put a value in quotes if it holds ": ", or begins with one of [ { @ * & ! % > | or a quote.';
const LINE_UP = 'Indent it with spaces, as far as the other keys of its map.';

// The parser's own messages quote the text, and so perhaps a secret.
const SYNTAX_FAULTS: Partial<Record<ErrorCode, [message: string, fix: string]>> = {
  TAB_AS_INDENT: ['A tab indents this line.', LINE_UP],
  BAD_INDENT: ['This is not indented as its neighbours are, or a bracket is not closed.', LINE_UP],
  BAD_DQ_ESCAPE: ['A backslash in double quotes begins no escape.', 'Double the backslash, or use single quotes.'],
  BLOCK_AS_IMPLICIT_KEY: ['A key stands where a value was expected.', `${QUOTE_IT} Check the next line's indentation.`],
  MULTILINE_IMPLICIT_KEY: ['A key lacks its ": ".', 'Write "key: value", with a space after the colon.'],
  MISSING_CHAR: ['A closing quote or bracket, a comma, a colon or a space is missing.', `Add it. ${QUOTE_IT}`],
};
const OTHER_FAULT = ['This is not valid YAML or JSON.', QUOTE_IT];
const VARIABLE_IN_BRACKETS = /[[{,][^'"]*\$\{/;

export interface ParsedSource {
  /** One for each document. None if there are faults. */
  readonly roots: readonly (ParsedNode | null)[];
  readonly faults: readonly FileFault[];
  readonly placeAt: (offset: number) => Place;
}

/** Leaves every scalar as text, and every alias unresolved. */
export function parseSource({ file, text: given }: Source): ParsedSource {
  const text = given.replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  lines.addNewLine(0);
  const placeAt = (offset: number): Place => {
    const { line, col } = lines.linePos(offset);
    return { file, line, column: col };
  };

  const [parser, tokens] = [new Parser(lines.addNewLine), [] as CST.Token[]];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length <= MAX_NESTING) continue;
    const fault = fileFault(placeAt(parser.offset), `This is nested over ${MAX_NESTING} deep.`, 'Close the brackets.');
    return { roots: [], faults: [fault], placeAt };
  }
  tokens.push(...parser.end());
  // Repeated keys are found later: the library would compare each with all before it.
  const documents = [...new Composer({ schema: 'failsafe', uniqueKeys: false }).compose(tokens, true, text.length)];

  const faults = new Map<number | undefined, FileFault>();
  for (const { code, pos } of documents.flatMap(({ errors }) => errors)) {
    const place = placeAt(pos[0]);
    if (faults.has(place.line) || faults.size === MAX_SYNTAX_FAULTS) continue;
    const [message, fix] = SYNTAX_FAULTS[code] ?? OTHER_FAULT;
    const before = text.slice(Math.max(pos[0] - place.column! + 1, pos[0] - 200), pos[0] + 2);
    const inBrackets = VARIABLE_IN_BRACKETS.test(before) && 'Inside { } or [ ], put a variable in quotes: "${NAME}".';
    faults.set(place.line, fileFault(place, message, inBrackets || fix));
  }
  return {
    roots: faults.size > 0 ? [] : documents.map(({ contents }) => contents),
    faults: [...faults.values()],
    placeAt,
  };
}
