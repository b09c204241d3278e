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
