import type { Field } from './learned-columns';
import { arrayOf, logicalReading, type Parameters, type Reading } from './logical-types';

/** As Kafka Connect's JSON converter writes it. */
export interface ConnectSchema {
  readonly type: string;
  readonly name?: string;
  readonly field?: string;
  readonly parameters?: Parameters;
  readonly fields?: readonly ConnectSchema[];
  readonly items?: ConnectSchema;
}

export const PLAIN_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    boolean: 'boolean',
    int8: 'smallint',
    int16: 'smallint',
    int32: 'integer',
    int64: 'bigint',
    float: 'real',
    double: 'double precision',
    string: 'text',
    bytes: 'bytea',
  }),
);

function readingOf({ type, name, parameters, items }: ConnectSchema): Reading {
  if (type === 'array' && items) return arrayOf(readingOf(items));
  return logicalReading(name, parameters) ?? { type: PLAIN_TYPES.get(type) ?? 'jsonb' };
}

export function fieldsOfStruct(schema: ConnectSchema | undefined): Field[] | undefined {
  return schema?.fields?.map((member) => ({ name: String(member.field), ...readingOf(member) }));
}
