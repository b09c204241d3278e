import { Fault } from '@millrace/filter-language';
import { arrayReaderOf, isJsonType, membersOf, readerOf, scalarOf, type Reader } from '@millrace/json-columns';
import { logicalReading, type Parameters, type Reading } from './logical-types';

const NON_FINITE = new Map(
  Object.entries({ NaN: 'NAN', Infinity: 'POSITIVE_INFINITY', '-Infinity': 'NEGATIVE_INFINITY' }).flatMap(
    ([ours, theirs]) => [
      [`"${ours}"`, ours],
      [`"${theirs}"`, ours],
    ],
  ),
);
const isString = (json: Buffer, at = 0): boolean => json[at] === 0x22;
const isObject = (json: Buffer, at = 0): boolean => json[at] === 0x7b;
const debezium = (name: string, parameters?: Parameters): Reader => {
  const { type, read } = logicalReading(`io.debezium.${name}`, parameters) as Reading;
  return read ?? readerOf(type);
};

/** What a value without a schema shows of its type. Undefined if it shows nothing. */
export function typeShownBy(value: Buffer): string | undefined {
  const start = String.fromCharCode(value[0]);
  if (start === 'n' || (value.length < 30 && NON_FINITE.has(value.toString()))) return undefined;
  if (start === '"') return 'text';
  if (start === 't' || start === 'f') return 'boolean';
  if (start === '[') return 'jsonb';
  if (start === '{') return [...(membersOf(value)?.keys() ?? [])].join() === 'scale,value' ? 'numeric' : 'jsonb';
  return /^-?\d{1,18}$/.test(scalarOf(value) ?? '') ? 'bigint' : 'numeric';
}

function decimalReader(type: string, isPrecise: boolean): Reader {
  const [precision, scale] = type.match(/\d+/g) ?? [];
  const [plain, variable] = [readerOf(type), debezium('data.VariableScaleDecimal')];
  const packed = logicalReading('decimal', { scale, 'connect.decimal.precision': precision })?.read as Reader;
  return (json, start, end) => {
    if (isObject(json, start)) return variable(json, start, end);
    const nonFinite = NON_FINITE.get(json.toString('latin1', start, end));
    if (nonFinite) return nonFinite;
    if (!isPrecise || !isString(json, start)) return plain(json, start, end);
    if (scale !== undefined && (end - start - 2) % 4 === 0) return packed(json, start, end);
    throw new Fault(
      "give the type its scale, as in numeric(12,2), or set topic.debezium.decimalHandling to Debezium's",
    );
  };
}

/** For messages without schemas: reads a column of this type as Debezium writes it. Undefined if that is plainly. */
export function debeziumReaderOf(type: string, isPrecise: boolean): Reader | undefined {
  if (type.endsWith('[]')) {
    const read = debeziumReaderOf(type.slice(0, -2), isPrecise);
    return read && arrayReaderOf(read);
  }
  const either =
    (ofString: Reader, ofNumber: Reader): Reader =>
    (json, start, end) =>
      (isString(json, start) ? ofString : ofNumber)(json, start, end);
  const unit = /\([0-3]\)/.test(type) ? '' : 'Micro';
  const base = type.replace(/\(.*\)/, '');
  if (base === 'numeric') return decimalReader(type, isPrecise);
  if (isJsonType(base)) return readerOf('text');
  if (base === 'date') return either(debezium('time.IsoDate'), debezium('time.Date'));
  if (base === 'interval') return either(readerOf(type), debezium('time.MicroDuration'));
  if (base === 'time without time zone') return either(debezium('time.IsoTime'), debezium(`time.${unit}Time`));
  if (base === 'time with time zone') return debezium('time.ZonedTime');
  if (base === 'timestamp with time zone') return debezium('time.ZonedTimestamp');
  if (base !== 'timestamp without time zone') return undefined;
  return either(debezium('time.IsoTimestamp'), debezium(`time.${unit}Timestamp`));
}
