import {
  COLUMN_NAME_SCHEMA,
  MAX_COLUMNS,
  MillraceError,
  type Column,
  type JsonObject,
  type LookupConnector,
  type ParameterScope,
} from '@millrace/contracts';
import { canonicalType } from '@millrace/json-columns';
import { Parameters, compileSql, type SqlStatement } from '@millrace/templates';
import type { Dialect } from '../dialect';
import { readFragment, writeFragment } from '../sql-text';
import { AskerPool } from './asker-pool';
import { findRecords } from './find-records';

type SqlLookup = {
  readonly query: string;
  readonly columns: readonly { readonly name: string; readonly type?: string }[];
  readonly concurrency?: number;
};

const PATH = 'lookup.query';
const DEFAULT_CONCURRENCY = 4;

const SCHEMA = {
  type: 'object',
  properties: {
    query: {
      type: 'string',
      contentMediaType: 'application/sql',
      description: 'One SELECT. Each @Parameter is bound as a value.',
      minLength: 1,
      maxLength: 65_536,
    },
    columns: {
      type: 'array',
      description: "The columns to take from the query's rows.",
      minItems: 1,
      maxItems: MAX_COLUMNS,
      items: {
        type: 'object',
        properties: {
          name: { ...COLUMN_NAME_SCHEMA, description: "The column's name in the query." },
          type: { type: 'string', description: 'A PostgreSQL type, such as bigint. Default: text.', maxLength: 63 },
        },
        required: ['name'],
        additionalProperties: false,
      },
    },
    concurrency: {
      type: 'integer',
      description: `How many queries may run at once, each on a connection of its own. Default: ${DEFAULT_CONCURRENCY}.`,
      minimum: 1,
      maximum: 64,
    },
  },
  required: ['query', 'columns'],
  additionalProperties: false,
};

function columnsOf(lookup: JsonObject): Column[] {
  return (lookup as SqlLookup).columns.map(({ name, type = 'text' }, at) => ({
    name,
    type: canonicalType(type, `lookup.columns.${at}.type`),
  }));
}

function compile({ syntax, connectionType }: Dialect, lookup: JsonObject, parameters: Parameters): SqlStatement {
  const statement = compileSql((lookup as SqlLookup).query.trim().replace(/;$/, ''), PATH, parameters, connectionType);
  const text = writeFragment(readFragment(statement.text, PATH, syntax), syntax);
  if (/^[\s(]*(select|with|values)\b/i.test(text)) return { ...statement, text };
  throw new MillraceError('INVALID_CONFIG', `${PATH} is not a SELECT.`, { path: PATH, fix: 'A lookup only reads.' });
}

export function sqlLookup(dialect: Dialect): LookupConnector {
  return {
    connectionType: dialect.connectionType,
    schema: SCHEMA,
    columnsOf,
    check(lookup: JsonObject, scope?: ParameterScope) {
      const parameters = new Parameters(scope);
      compile(dialect, lookup, parameters);
      return [...parameters.reads];
    },
    open({ connection, lookup, signal }) {
      const { concurrency = DEFAULT_CONCURRENCY } = lookup as SqlLookup;
      const pool = new AskerPool(dialect, connection, signal);
      const columns = columnsOf(lookup);
      return Promise.resolve({
        concurrency,
        prepare(scope) {
          const statement = compile(dialect, lookup, new Parameters(scope));
          return (change) => findRecords(dialect, pool, statement, columns, change);
        },
        close: () => Promise.resolve(pool.close()),
      });
    },
  };
}
