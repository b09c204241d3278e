import { Fault } from '../faults';
import type { Grammar } from './grammar';
import type { Token } from './tokens';
import type { Node } from './tree';

export const RESERVED = new Set('AND OR IN IS LIKE ILIKE BETWEEN ESCAPE WHEN THEN ELSE END AS'.split(' '));
export const WITHOUT_PARENTHESES = new Set(['NULL', 'TRUE', 'FALSE', 'CURRENT_TIMESTAMP', 'CURRENT_DATE']);
const TYPED_LITERALS = new Set(['DATE', 'TIME', 'TIMESTAMP', 'TIMESTAMPTZ']);
const TYPE_WORDS = new Set(['PRECISION', 'VARYING', 'WITH', 'WITHOUT', 'TIME', 'ZONE']);
const STARTS_WITH_DATE_PART = new Set(['DATEADD', 'DATEDIFF', 'DATEPART']);

/** A type such as `numeric(12,2)`, as a string in lower case. */
export function typeName(grammar: Grammar): Node {
  const { tokens } = grammar;
  if (tokens.peek().kind !== 'word') throw tokens.unexpected('a type such as int, numeric(12,2), text or date');
  const { start, text } = tokens.take();
  let name = text;
  while (TYPE_WORDS.has(tokens.peek().keyword)) name += ` ${tokens.take().text}`;
  const sizes = tokens.accept('(')
    ? `(${grammar
        .list()
        .map((size) => size.text)
        .join()})`
    : '';
  return grammar.leaf('string', (name + sizes).toLowerCase(), start);
}

/** The arguments of `CASE` are conditions and results in turn, and the `ELSE`. `CASE OF` has its subject first. */
function caseExpression(grammar: Grammar, start: number): Node {
  const { tokens } = grammar;
  const hasSubject = tokens.peek().keyword !== 'WHEN';
  const args = hasSubject ? [grammar.expression()] : [];
  tokens.expect('WHEN');
  do {
    args.push(grammar.expression());
    tokens.expect('THEN');
    args.push(grammar.expression());
  } while (tokens.accept('WHEN'));
  const hasElse = tokens.accept('ELSE');
  args.push(hasElse ? grammar.expression() : grammar.call('NULL', [], start));
  tokens.expect('END', hasElse ? 'END' : 'WHEN, ELSE or END');
  return grammar.call(hasSubject ? 'CASE OF' : 'CASE', args, start);
}

function argumentsOf(grammar: Grammar, name: string): Node[] {
  const { tokens } = grammar;
  if (name === 'CAST' || name === 'TRY_CAST') {
    const value = grammar.expression();
    tokens.expect('AS');
    const type = typeName(grammar);
    tokens.expect(')');
    return [value, type];
  }
  if (name === 'CONVERT' || name === 'TRY_CONVERT') {
    const type = typeName(grammar);
    tokens.expect(',', 'a comma');
    const [value, ...style] = grammar.list();
    return [value, type, ...style];
  }
  if (tokens.accept(')')) return [];
  const args = grammar.list();
  if (STARTS_WITH_DATE_PART.has(name) && args[0].kind === 'column') args[0] = { ...args[0], kind: 'string' };
  return args;
}

function column(grammar: Grammar, first: Token): Node {
  const { tokens } = grammar;
  if (!tokens.accept('.')) return grammar.leaf('column', first.text, first.start);
  const prefix = first.text.toUpperCase();
  if (prefix !== 'OLD' && prefix !== 'NEW') {
    const fix = 'Name the column alone: an expression cannot read other tables.';
    throw new Fault('only Old and New can stand before a dot', fix, first);
  }
  if (!['word', 'name'].includes(tokens.peek().kind)) throw tokens.unexpected('a column');
  return { ...grammar.leaf('column', tokens.take().text, first.start), prefix };
}

function startingWithWord(grammar: Grammar, word: Token): Node {
  const { tokens } = grammar;
  const { keyword, start } = word;
  if (keyword === 'CASE') return caseExpression(grammar, start);
  if (WITHOUT_PARENTHESES.has(keyword)) return grammar.call(keyword, [], start);
  if (keyword === 'SELECT' || keyword === 'WHERE') {
    throw new Fault(`${keyword} is not part of the language`, 'Write only a condition on the row itself.', word);
  }
  if (tokens.accept('(')) return grammar.call(keyword, argumentsOf(grammar, keyword), start);
  if (tokens.peek().kind !== 'string') return column(grammar, word);
  if (keyword === 'INTERVAL') throw new Fault('there are no intervals', 'Write DATEADD(day, -1, [Column]).', word);
  if (!TYPED_LITERALS.has(keyword)) return column(grammar, word);
  const type = grammar.leaf('string', keyword.toLowerCase(), start);
  return grammar.call('CAST', [operand(grammar), type], start);
}

export function operand(grammar: Grammar): Node {
  const { tokens } = grammar;
  const token = tokens.peek();
  if (tokens.accept('(')) {
    const inner = grammar.expression();
    tokens.expect(')', 'an operator or )');
    return { ...inner, start: token.start, end: tokens.end };
  }
  if (token.kind === 'symbol' || token.kind === 'end' || RESERVED.has(token.keyword)) {
    const fix = token.kind === 'word' ? `If it is a column, write [${token.text}].` : undefined;
    throw tokens.unexpected('a column, a value or a function', fix);
  }
  tokens.take();
  if (token.kind === 'word') return startingWithWord(grammar, token);
  return token.kind === 'name' ? column(grammar, token) : grammar.leaf(token.kind, token.text, token.start);
}
