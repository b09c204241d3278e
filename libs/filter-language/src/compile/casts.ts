import { Fault } from '../faults';
import { nearest } from '../nearest';
import type { Moment } from '../values/calendar';
import { type DateOrder, parseMoment } from '../values/date-text';
import { dateFormatter } from '../values/dotnet-formats';
import { outOfRange } from '../values/float';
import { requireJson } from '../values/json';
import { DATE_KINDS, isIn, type Kind, kindOfType, TEXT_KINDS, type Value } from '../values/kinds';
import { hasAtMostDigits, inInteger, type Numeric, round } from '../values/numeric';
import { sliceOf } from '../values/text';
import { conversion } from './conversions';
import { apply, type Builder, type Term } from './term';

type Step = (value: never) => Value | null;

/** PostgreSQL's name for each type, and then its other names and SQL Server's. */
const TYPES = new Map(
  [
    ['boolean', 'bool', 'bit'],
    ['smallint', 'int2', 'tinyint'],
    ['integer', 'int', 'int4'],
    ['bigint', 'int8'],
    ['numeric', 'decimal'],
    ['real', 'float4'],
    ['double precision', 'float', 'float8'],
    ['text', 'ntext'],
    ['character varying', 'varchar', 'nvarchar', 'character', 'char', 'nchar'],
    ['date'],
    ['timestamp without time zone', 'timestamp', 'datetime', 'datetime2'],
    ['timestamp with time zone', 'timestamptz', 'datetimeoffset'],
    ['time without time zone', 'time'],
    ['uuid', 'uniqueidentifier'],
    ['json'],
    ['jsonb'],
  ].flatMap((names) => names.map((name) => [name, names[0]] as const)),
);

/** The third argument of CONVERT. */
const DATE_STYLES = new Map<Value | null | undefined, string>([
  [23n, 'yyyy-MM-dd'],
  [101n, 'MM/dd/yyyy'],
  [103n, 'dd/MM/yyyy'],
  [104n, 'dd.MM.yyyy'],
  [108n, 'HH:mm:ss'],
  [112n, 'yyyyMMdd'],
  [120n, 'yyyy-MM-dd HH:mm:ss'],
  [121n, 'yyyy-MM-dd HH:mm:ss.fff'],
  [126n, 'yyyy-MM-ddTHH:mm:ss.fff'],
]);

function toPrecision(precision: number, scale = 0): Step {
  return (value: Numeric) => {
    const rounded = round(value, scale);
    if (typeof rounded === 'number' ? Number.isNaN(rounded) : hasAtMostDigits(rounded, precision)) return rounded;
    throw outOfRange();
  };
}

/** What makes a value of the type's kind fit the type itself. */
function fitting(type: string, sizes: readonly number[]): Step | undefined {
  const [size, scale = 0] = sizes;
  if (type === 'numeric' && sizes.length <= 2 && size >= 1 && size <= 1000 && scale <= size) {
    return toPrecision(size, scale);
  }
  if (type === 'character varying' && sizes.length === 1 && size >= 1 && size <= 10_485_760) {
    return (text: string) => sliceOf(text, 0, size);
  }
  if (sizes.length > 0) throw new Fault(`${type} cannot have that size`, 'Write it like numeric(12,2) or varchar(40).');
  if (type === 'smallint' || type === 'integer')
    return (value: bigint) => inInteger(value, type === 'integer' ? 32 : 16);
  return type.startsWith('json') ? requireJson : undefined;
}

function styled(from: Kind, to: Kind, style: Term): Step {
  const format = DATE_STYLES.get(style.value);
  if (format && isIn(DATE_KINDS, from) && isIn(TEXT_KINDS, to)) return dateFormatter(format);
  if (format && isIn(TEXT_KINDS, from) && isIn(DATE_KINDS, to)) {
    const order: DateOrder = format.startsWith('d') ? 'day' : 'month';
    return (text: string): Moment => parseMoment(text, to === 'date', order);
  }
  const fix = `Between a date and text, use one of ${[...DATE_STYLES.keys()].map(String).join(', ')}. Or use FORMAT.`;
  throw new Fault('there is no such style for these types', fix, style.span);
}

function targetOf({ value, span }: Term): { sqlType: string; kind: Kind; fit?: Step } {
  const [name, sizes] = (value as string).replace('(max)', '').split(/[()]/) as [string, string?];
  const type = TYPES.get(name);
  if (!type) {
    const guess = nearest(name, [...TYPES.keys()]);
    const fix = guess
      ? `Did you mean ${guess}?`
      : 'Use int, bigint, numeric, float, text, boolean, date or timestamptz.';
    throw new Fault('there is no such type', fix, span);
  }
  const numbers = sizes?.split(',').map((size) => (/^\d+$/.test(size) ? Number(size) : NaN)) ?? [];
  return { sqlType: sizes ? `${type}(${numbers.join()})` : type, kind: kindOfType(type), fit: fitting(type, numbers) };
}

function caster(onFault: (fault: Fault) => null): Builder {
  return ([subject, type, style]) => {
    const { sqlType, kind, fit } = targetOf(type);
    const change = style ? styled(subject.kind, kind, style) : conversion(subject.kind, kind);
    const term = apply(kind, [subject], (value: never) => {
      try {
        const changed = change(value);
        return fit && changed !== null ? fit(changed as never) : changed;
      } catch (error) {
        if (error instanceof Fault) return onFault(error);
        throw error;
      }
    });
    return { ...term, sqlType };
  };
}

export const cast = caster((fault) => {
  throw fault;
});

export const tryCast = caster(() => null);
