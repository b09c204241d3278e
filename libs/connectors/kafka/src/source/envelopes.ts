import { createHash } from 'node:crypto';
import { Picker, canonicalType, membersOf, scalarOf, unreadable } from '@millrace/json-columns';
import type { LogRecord } from '@millrace/kafka';
import { schemaIdOf } from '@millrace/schema-registry';
import { uuidOfHex } from '@millrace/values';
import { PLACEHOLDER } from '../destination/debezium/placeholders';
import { fieldsOfStruct, type ConnectSchema } from './connect-schema';
import { connectPartsOf } from './decoder';
import { UNKNOWN, type Field } from './learned-columns';
import { valueBytesOf, type MessageParts } from './message-parts';
import { debeziumReaderOf, typeShownBy } from './schemaless-types';
import type { KafkaTopic } from './topic';

export type Members = Map<string, Buffer>;

export interface Envelope {
  readonly op: string;
  readonly before: Members | undefined;
  readonly after: Members | undefined;
  readonly atMs: number;
  /** Such as `mysql`. One that does not say counts as `postgresql`. */
  readonly connector: string;
  /** Of its rows. Undefined if it has no schema. */
  readonly fields: readonly Field[] | undefined;
}

const PATHS = [['op'], ['before'], ['after'], ['source', 'ts_ms'], ['source', 'connector']];
const MAX_CACHED = 1000;

function cached<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  if (cache.size > MAX_CACHED) cache.clear();
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

/** How Debezium says, for each type that can be large, that an update left a value out. */
function unavailableForms(text: string): Set<string> {
  const bytes = Buffer.from(text);
  const hash = createHash('md5').update(bytes).digest();
  [hash[6], hash[8]] = [(hash[6] & 0x0f) | 0x30, (hash[8] & 0x3f) | 0x80];
  const uuid = uuidOfHex(hash.toString('hex'));
  const [base64, map] = [bytes.toString('base64'), { [text]: text }];
  const forms = [text, base64, [text], [base64], [...new Int8Array(bytes)], [uuid], map, JSON.stringify(map)];
  return new Set(forms.map((form) => JSON.stringify(form)));
}

/** Reads Debezium's messages, in JSON with or without schemas, and in Avro. */
export class Envelopes {
  /** The types that the config gives. */
  readonly declared: ReadonlyMap<string, string>;
  private readonly picker = new Picker([['schema'], ...PATHS, ...PATHS.map((path) => ['payload', ...path])]);
  private readonly schemas = new Map<string, readonly Field[] | undefined>();
  private readonly shown = new Map<string, readonly Field[]>();
  private readonly unavailable: Set<string>;
  private readonly unavailableSizes: Set<number>;

  constructor(
    private readonly topic: KafkaTopic,
    private readonly parts: MessageParts,
  ) {
    this.declared = new Map(topic.columns?.map(({ name, type = '' }) => [name, canonicalType(type, 'topic.columns')]));
    this.unavailable = unavailableForms(topic.debezium?.unavailableValuePlaceholder ?? PLACEHOLDER);
    this.unavailableSizes = new Set([...this.unavailable].map((form) => Buffer.byteLength(form)));
  }

  readonly isUnavailable = (value: Buffer | undefined): boolean =>
    value !== undefined && this.unavailableSizes.has(value.length) && this.unavailable.has(value.toString());

  /** Undefined for a tombstone. */
  of(record: LogRecord): Envelope | undefined {
    const value = valueBytesOf(record);
    if (!value) return undefined;
    const { json, avro } = schemaIdOf(value) === undefined ? { json: value, avro: undefined } : this.parts.avro(value);
    this.picker.pick(json);
    const [schema, ...found] = this.picker.spans.map(({ start, end }) =>
      start < 0 ? undefined : json.subarray(start, end),
    );
    const [op, before, after, time, connector] = found.slice(found[0] ? 0 : PATHS.length);
    if (!op)
      throw unreadable(
        "It is not in Debezium's envelope: it has no op. For plain rows, use messageFormat json or avro.",
      );
    const fields = avro
      ? avro.fields?.find(({ name }) => name === 'after')?.fields
      : schema && this.fieldsOf(schema, 'after');
    const rows = { before: before && membersOf(before), after: after && membersOf(after) };
    return {
      op: scalarOf(op) ?? '',
      ...rows,
      atMs: Number(scalarOf(time)),
      connector: scalarOf(connector) ?? 'postgresql',
      fields,
    };
  }

  /** Null if it has none. `members` is undefined for a key that is a bare value. */
  keyOf(record: LogRecord): { json: Buffer; members: Members | undefined; fields: Envelope['fields'] } | null {
    const key = this.parts.key(record);
    if (!key) return null;
    const { schema, payload: json = key.json } = connectPartsOf(key.json) ?? {};
    return scalarOf(json) === null
      ? null
      : { json, members: membersOf(json), fields: key.avro?.fields ?? (schema && this.fieldsOf(schema)) };
  }

  /** For a row without a schema: by the types that are given, and else by what its values show. */
  fieldsShownBy(row: Members, given = this.declared): readonly Field[] {
    const isPrecise = (this.topic.debezium?.decimalHandling ?? 'precise') === 'precise';
    const types = [...row].map(([name, value]) => [
      name,
      given.get(name) ?? (this.isUnavailable(value) ? undefined : typeShownBy(value)),
    ]);
    return cached(this.shown, JSON.stringify([types, given === this.declared]), () =>
      types.map(([name = '', type = UNKNOWN]) => ({ name, type, read: debeziumReaderOf(type, isPrecise) })),
    );
  }

  private fieldsOf(schema: Buffer, member?: string): Envelope['fields'] {
    return cached(this.schemas, schema.toString('latin1'), () => {
      try {
        const struct = (JSON.parse(schema.toString()) as ConnectSchema | null) ?? undefined;
        return fieldsOfStruct(member ? struct?.fields?.find(({ field }) => field === member) : struct);
      } catch {
        throw unreadable('Its schema is not one of Kafka Connect.');
      }
    });
  }
}
