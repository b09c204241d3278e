import { ROW_OPS } from '@millrace/contracts';

export const text = { type: 'string' };
export const time = { ...text, format: 'date-time' };
export const integer = { type: 'integer' };
export const flag = { type: 'boolean' };

export function object(required: object, optional: object = {}): object {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

/** The same, with a schema for each of the client's fields, and for no other. */
export function shaped<Answer>(fields: Record<keyof Answer, object>): object {
  return object(fields);
}

export function list(items: object): object {
  return { type: 'array', items };
}

export function orNull(schema: object): object {
  return { anyOf: [schema, { type: 'null' }] };
}

export function row(description: string): object {
  return { type: ['object', 'null'], additionalProperties: { type: ['string', 'null'] }, description };
}

export const rowOp = { enum: [...ROW_OPS] };
export const columns = list(object({ name: text, type: text }));
export const problem = object({ code: text, message: text, fix: text });

export const EXPLAINED_TABLE = {
  table: text,
  filter: object({ kind: { enum: ['none', 'set', 'event'] }, why: text }),
  apply: object({ strategy: text, why: text }),
  columns,
  key: list(text),
};
