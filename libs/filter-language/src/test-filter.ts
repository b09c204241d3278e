import { MAX_COLUMNS, type Change, MillraceError, type Row, type RowOp } from '@millrace/contracts';
import { fillUnchanged } from '@millrace/values';
import { excerpt } from './faults';
import { compileFilter, updateRuleOf } from './filter';
import type { Expression, Filter, FilterTest, FilterVerdict, SampleRow } from './public-types';
import { SampleTable } from './sample-rows';
import { columnsNamedIn } from './spelling';
import { parseExpression } from './syntax/parser';
import { isCall, type Node } from './syntax/tree';
import { compileValue } from './value';

const MAX_EXPLAINED_TERMS = 20;

const KINDS_IN_WORDS = {
  set: 'This is a set filter: the destination is kept equal to the rows that match.',
  event: 'This is an event filter: it fires on the changes that it names, and nothing is copied.',
};
const RULES_IN_WORDS = {
  'becomes true': 'With New. alone, an update fires only if it makes the filter become true.',
  'stops being true': 'With Old. alone, an update fires only if it makes the filter stop being true.',
  'as written': '',
};

/** The result of a step, or the error of a row that fails it. */
function attempt<Result>(step: () => Result): Result | MillraceError {
  try {
    return step();
  } catch (error) {
    if (error instanceof MillraceError) return error;
    throw error;
  }
}

function termsOf(node: Node): Node[] {
  return isCall(node, 'AND', 'OR') ? node.args.flatMap(termsOf) : [node];
}

/** How each term that AND or OR joins comes out. */
function explainTerms(expression: Expression, change: Change): string {
  const terms = termsOf(expression.root);
  const outcomes = terms.slice(0, MAX_EXPLAINED_TERMS).map((term) => {
    const asCondition: Node = { ...term, kind: 'call', text: 'AND', args: [term] };
    const value = attempt(() => compileValue({ ...expression, root: asCondition }, change.table).evaluate(change));
    const outcome =
      value === null ? 'is unknown (NULL)' : value === 't' ? 'is true' : value === 'f' ? 'is false' : 'fails';
    return `${excerpt(expression, term)} ${outcome}`;
  });
  if (terms.length > outcomes.length) outcomes.push(`${terms.length - outcomes.length} more terms are not shown`);
  return `${outcomes.join('; ')}.`;
}

function explainSetUpdate(wasIn: boolean | undefined, isIn: boolean): string {
  if (wasIn === undefined) {
    return isIn
      ? 'The row is in the set, so the destination gets an update, or an insert if it lacks the row.'
      : 'The row is outside the set, so the destination gets a delete if it has the row.';
  }
  if (wasIn && isIn) return 'The row stays in the set, so the destination gets an update.';
  if (wasIn) return 'The row leaves the set, so the destination gets a delete.';
  if (isIn) return 'The row enters the set, so the destination gets an insert.';
  return 'The row stays outside the set, so the destination gets nothing.';
}

function explainSet(expression: Expression, filter: Filter, change: Change, matches: boolean): string[] {
  const { op, before, after } = change;
  if (op === 'truncate') return ['A truncate empties the set, so the destination gets it.'];
  const terms = (age: string, row: Row | null): string[] =>
    row ? [`For the ${age} row, ${explainTerms(expression, { ...change, op: 'insert', after: row })}`] : [];
  const said = [...terms('old', before), ...terms('new', after)];
  if (op === 'update') {
    const wasIn = before && attempt(() => filter.matchesRow(before));
    return [...said, explainSetUpdate(typeof wasIn === 'boolean' ? wasIn : undefined, matches)];
  }
  const place = `The row ${op === 'delete' ? 'was' : 'is'} ${matches ? 'in' : 'outside'} the set`;
  return [
    ...said,
    `${place}, so the destination gets ${matches ? (op === 'delete' ? 'a delete' : 'an insert') : 'nothing'}.`,
  ];
}

function explainEvent(expression: Expression, change: Change, matches: boolean): string[] {
  const { op } = change;
  const verdict = `It ${matches ? 'fires' : 'does not fire'} on this ${op}.`;
  if (op === 'truncate') return ['A truncate has no row, and passes only if the columns do not matter.', verdict];
  const rule = op === 'update' ? RULES_IN_WORDS[updateRuleOf(expression)] : '';
  return [`On this ${op}, ${explainTerms(expression, change)}`, rule, verdict];
}

function requiredRow(row: SampleRow | null | undefined, path: string, op: RowOp): SampleRow {
  if (row) return row;
  const fix = `Give the row as an object, such as "${path}": {"Status": "Open"}.`;
  throw new MillraceError('INVALID_CONFIG', `${path} is required when op is ${op}.`, { path, fix });
}

/** A truncate has no rows, so its columns are those that the filter names. */
function columnNames(expression: Expression, rows: readonly SampleRow[]): string[] {
  const names = [...new Set(rows.length > 0 ? rows.flatMap((row) => Object.keys(row)) : columnsNamedIn(expression))];
  if (names.length <= MAX_COLUMNS) return names;
  const message = `The rows have ${names.length} columns, and the limit is ${MAX_COLUMNS}.`;
  throw new MillraceError('INVALID_CONFIG', message, {
    path: 'after',
    fix: 'Leave out those that the filter ignores.',
  });
}

function compileForSamples(expression: Expression, rows: readonly SampleRow[]): [SampleTable, Filter] {
  const names = columnNames(expression, rows);
  const compileFor = (table: SampleTable): [SampleTable, Filter] => [table, compileFilter(expression, table)];
  // A guess can be wrong: "10001" may be a postcode that the filter compares with 'SW1'.
  const guessed = attempt(() => compileFor(new SampleTable(names, rows, true)));
  return guessed instanceof MillraceError ? compileFor(new SampleTable(names, rows, false)) : guessed;
}

function changeOf(op: RowOp, table: SampleTable, oldRow?: SampleRow | null, newRow?: SampleRow | null): Change {
  const [before, after] = [oldRow, newRow].map((row) => (row ? table.encode(row) : null));
  return {
    op,
    table: { id: 'sample', schema: 'public', name: 'sample', columns: table.columns, key: [] },
    transaction: { position: '0', id: '0', committedAtMicros: Date.now() * 1000 },
    index: 1,
    before,
    after: before && after ? fillUnchanged(after, before) : after,
  };
}

/** Tries a filter on rows with no table at hand. Throws INVALID_EXPRESSION, or INVALID_CONFIG for a missing row. */
export function testFilter({ filter: text, before, after, ...given }: FilterTest): FilterVerdict {
  const expression = parseExpression(text, 'filter');
  const op = given.op ?? (before ? (after ? 'update' : 'delete') : 'insert');
  const oldRow = op === 'delete' ? requiredRow(before, 'before', op) : op === 'update' ? before : null;
  const newRow = op === 'delete' || op === 'truncate' ? null : requiredRow(after, 'after', op);
  const [table, filter] = compileForSamples(expression, [oldRow ?? [], newRow ?? []].flat());
  const change = changeOf(op, table, oldRow, newRow);
  const { kind } = filter;
  const matches = attempt(() => filter.matches(change));
  let sentences: string[];
  if (matches instanceof MillraceError) sentences = [matches.message, 'The row would be set aside as a dead letter.'];
  else if (kind === 'set') sentences = explainSet(expression, filter, change, matches);
  else sentences = explainEvent(expression, change, matches);
  const explanation = [KINDS_IN_WORDS[kind], ...sentences].filter(Boolean).join(' ');
  return { matches: matches === true, kind, explanation };
}
