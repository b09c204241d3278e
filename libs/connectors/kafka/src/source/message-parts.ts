import { MillraceError, type ConnectionAttributes } from '@millrace/contracts';
import { checked, scalarOf, unreadable } from '@millrace/json-columns';
import type { LogRecord } from '@millrace/kafka';
import { schemaIdOf, type SchemaRegistry } from '@millrace/schema-registry';
import { textOfBytes } from '@millrace/values';
import { openRegistry } from '../connection/clients';
import { AvroSchema } from './avro-schema';
import type { KafkaTopic } from './topic';

export interface Document {
  readonly json: Buffer;
  readonly avro?: AvroSchema;
}

const MAX_SCHEMAS = 2000;

export const isUnreadable = (error: unknown): error is MillraceError =>
  error instanceof MillraceError && error.code === 'DOCUMENT_UNREADABLE';
export const keyBytesOf = ({ bytes, keyStart, keyEnd }: LogRecord): Buffer | null =>
  keyStart < 0 ? null : bytes.subarray(keyStart, keyEnd);
export const valueBytesOf = ({ bytes, valueStart, valueEnd }: LogRecord): Buffer | null =>
  valueStart < 0 ? null : bytes.subarray(valueStart, valueEnd);
export const jsonString = (text: string): Buffer => Buffer.from(JSON.stringify(text));

function orUndefined<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

/** Reads keys and values as JSON, those in Avro with the registry's schemas. */
export class MessageParts {
  private readonly registry: SchemaRegistry | undefined;
  private readonly schemas = new Map<number, AvroSchema | MillraceError>();
  /** Of those, the ids that the registry lacks, which it may yet get. */
  private readonly lacking = new Set<number>();

  constructor(
    private readonly topic: KafkaTopic,
    connection: ConnectionAttributes,
    signal: AbortSignal,
  ) {
    const { messageFormat, keyFormat } = topic;
    const hasAvro = messageFormat === 'avro' || (messageFormat === 'debezium' && connection.schemaRegistrySettings);
    const field = hasAvro ? 'topic.messageFormat' : keyFormat === 'avro' && 'topic.keyFormat';
    if (field) this.registry = openRegistry(connection, field, signal);
  }

  /** Fetches the schemas that the records need. A registry's outage is thrown from here, and so blames no message. */
  async prepare(records: readonly LogRecord[]): Promise<void> {
    if (!this.registry) return;
    for (const [id, schema] of this.schemas) {
      if (!(schema instanceof AvroSchema) || this.schemas.size > MAX_SCHEMAS) this.schemas.delete(id);
    }
    this.lacking.clear();
    const mayHaveAvroKeys = (this.topic.keyFormat ?? 'avro') === 'avro';
    for (const { bytes, keyStart, keyEnd, valueStart, valueEnd } of records) {
      const keyId = mayHaveAvroKeys && keyStart >= 0 ? schemaIdOf(bytes, keyStart, keyEnd) : undefined;
      for (const id of [keyId, valueStart < 0 ? undefined : schemaIdOf(bytes, valueStart, valueEnd)]) {
        if (id && !this.schemas.has(id)) this.schemas.set(id, await this.fetch(this.registry, id));
      }
    }
  }

  avro(bytes: Buffer): Required<Document> {
    const id = schemaIdOf(bytes);
    if (!id) throw unreadable("It does not start with a schema's id, as Avro from a registry's serializer does.");
    const avro = this.schemas.get(id);
    if (avro instanceof AvroSchema) return { json: avro.toJson(bytes), avro };
    throw avro ?? unreadable('It is Avro, and the connection has no schemaRegistrySettings.');
  }

  /** A key that is no JSON object, array or string is given as a string. */
  key(record: LogRecord): Document | null {
    const bytes = keyBytesOf(record);
    if (!bytes) return null;
    const decoded = this.decodedKey(bytes);
    if (decoded) return decoded;
    return {
      json:
        (/^["[{]/.test(bytes.toString('latin1', 0, 1)) && orUndefined(() => checked(bytes))) ||
        jsonString(textOfBytes(bytes)),
    };
  }

  keyText(record: LogRecord): string | null {
    const bytes = keyBytesOf(record);
    const decoded = bytes && this.decodedKey(bytes);
    return decoded ? scalarOf(decoded.json) : bytes && textOfBytes(bytes);
  }

  /** Its key, decoded where it can be, since one key has other bytes under each version of its schema. */
  subjectOf(record: LogRecord): string {
    return orUndefined(() => this.keyText(record)) ?? keyBytesOf(record)?.toString('hex') ?? '';
  }

  async close(): Promise<void> {
    await this.registry?.close();
  }

  private decodedKey(bytes: Buffer): Document | undefined {
    const { keyFormat } = this.topic;
    if (keyFormat === 'avro') return this.avro(bytes);
    if (keyFormat !== 'integer')
      return !keyFormat && this.registry && bytes[0] === 0 ? this.keyIfAvro(bytes) : undefined;
    if (bytes.length !== 4 && bytes.length !== 8) throw unreadable('Its key is not an integer of 4 or 8 bytes.');
    return { json: Buffer.from(String(bytes.length === 4 ? bytes.readInt32BE() : bytes.readBigInt64BE())) };
  }

  /** In hex, a key whose schema is lacking would name another row than it does once the registry has that. */
  private keyIfAvro(bytes: Buffer): Document | undefined {
    const id = schemaIdOf(bytes);
    if (!id || !this.lacking.has(id)) return orUndefined(() => this.avro(bytes));
    throw unreadable(
      `Its key starts as Avro does, and the registry has no schema ${id}. Restore that schema or, if the keys are not Avro, set topic.keyFormat to text or integer.`,
    );
  }

  private async fetch(registry: SchemaRegistry, id: number): Promise<AvroSchema | MillraceError> {
    const found = await registry.schemaById(id);
    if (!found) {
      this.lacking.add(id);
      return unreadable(`The registry has no schema ${id}.`);
    }
    if (found.type !== 'AVRO') return unreadable(`Its schema, ${id}, is ${found.type} and not Avro.`);
    try {
      return new AvroSchema(found);
    } catch (error) {
      return error as MillraceError;
    }
  }
}
