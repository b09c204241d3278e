import { invalidField, MillraceError, messageOf, type Change, type Json, type JsonObject } from '@millrace/contracts';
import type { ColumnConfig } from '@millrace/json-columns';
import { compileDocument, type Parameters, type Render } from '@millrace/templates';
import type { Document } from 'mongodb';
import { parseShell } from '../bson/shell-syntax';
import { SCRIPT_OPERATORS, firstNameIn, isTree, revived } from '../bson/wrappers';
import { driver } from '../driver';
import { binderFor } from './binder';

export type MongoLookup = {
  readonly database: string;
  readonly collection: string;
  readonly query?: string | JsonObject;
  readonly projection?: string | JsonObject;
  readonly sort?: string | JsonObject;
  readonly limit?: number;
  readonly pipeline?: string | readonly Json[];
  readonly columns: readonly ColumnConfig[];
  readonly timeoutMs?: number;
};

export type LookupQuery = { pipeline: Document[] } | { query: Document; projection?: Document; sort?: Document };

const MAX_QUERY_BYTES = 16 * 1024 * 1024;
const WRITING_STAGES = ['$out', '$merge', '$changeStream'];

/** Extended JSON without a parameter in it is read once, so that a fault in it shows when the sync is saved. */
function withConstants(value: unknown): unknown {
  if (!JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? 0 : inner)).includes('@'))
    return revived(value);
  if (Array.isArray(value)) return value.map(withConstants);
  return isTree(value)
    ? Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withConstants(inner)]))
    : value;
}

function compilePart(name: keyof MongoLookup, template: Json, parameters: Parameters): Render<unknown> {
  const path = `lookup.${name}`;
  const isPipeline = name === 'pipeline';
  const example = `Write it like ${isPipeline ? '[{ $match: { name: @Name } }]' : name === 'query' ? '{ name: @Name }' : '{ name: 1 }'}.`;
  const parse = (text: string): unknown => {
    let tree;
    try {
      tree = withConstants(parseShell(text));
    } catch (error) {
      throw invalidField(path, `cannot be read: ${messageOf(error)}`, example);
    }
    if (isPipeline ? !Array.isArray(tree) || !tree.every(isTree) : !isTree(tree))
      throw invalidField(path, `is not ${isPipeline ? 'an array of stages' : 'an object'}`, example);
    const refused = firstNameIn(tree, [...SCRIPT_OPERATORS, ...WRITING_STAGES]);
    if (refused) throw invalidField(path, `has ${refused}`, 'A lookup only reads, and runs no JavaScript.');
    return tree;
  };
  return compileDocument(template, path, parameters, { parse, binder: binderFor(path, name === 'query') });
}

/** Throws for a malformed lookup. What it gives throws a `dead-letter` error for a value that does not fit its place. */
export function compileQuery(lookup: MongoLookup, parameters: Parameters): (change: Change) => LookupQuery {
  const { query, projection, sort, limit, pipeline } = lookup;
  if (
    pipeline === undefined ? query === undefined : [query, projection, sort, limit].some((part) => part !== undefined)
  )
    throw invalidField(
      'lookup',
      'needs either a query or a pipeline',
      'Give query, with projection, sort and limit; or pipeline alone.',
    );
  const parts = (['query', 'projection', 'sort', 'pipeline'] as const).flatMap((name) =>
    lookup[name] === undefined ? [] : [[name, compilePart(name, lookup[name], parameters)] as const],
  );
  return (change) => {
    const rendered = Object.fromEntries(parts.map(([name, render]) => [name, render(change)]));
    try {
      const asked = revived(rendered) as LookupQuery;
      // The driver's own error would be taken for an outage, and hold the sync.
      if (driver().BSON.calculateObjectSize(asked) > MAX_QUERY_BYTES) throw new Error('it has over 16 MB');
      return asked;
    } catch (error) {
      throw new MillraceError('PARAMETER_UNFIT', `The lookup cannot be made: ${messageOf(error)}.`, {
        fix: 'Correct the row or the lookup, and replay the dead letter.',
      });
    }
  };
}
