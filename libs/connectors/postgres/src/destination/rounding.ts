import { parseType } from './sql-type';

const INTEGERS = ['smallint', 'integer', 'bigint'];
const FULL_PRECISION = 6;

interface Precision {
  /** The first word of its name. */
  readonly family: string;
  /** Digits after the point. */
  readonly scale: number;
}

function precisionOf(type: string): Precision {
  const { name, modifiers } = parseType(type);
  const family = /^[a-z]+/.exec(name)?.[0] ?? '';
  const [precision, scale] = modifiers;
  if (family === 'numeric') return { family, scale: precision === undefined ? Infinity : (scale ?? 0) };
  if (family === 'real' || family === 'double') return { family, scale: Infinity };
  if (family === 'money') return { family, scale: 2 };
  return { family, scale: INTEGERS.includes(family) || family === 'date' ? 0 : (precision ?? FULL_PRECISION) };
}

export const mayRound = (targetType: string): boolean =>
  ['numeric', 'timestamp', 'interval'].some((sourceType) => roundsSilently(sourceType, targetType));

/** Whether PostgreSQL would take a value of the first type into the second by rounding it, with no error. */
export function roundsSilently(sourceType: string, targetType: string): boolean {
  if (sourceType === targetType) return false;
  const [source, target] = [precisionOf(sourceType), precisionOf(targetType)];
  const isNumber = [...INTEGERS, 'numeric', 'real', 'double', 'money'].includes(source.family);
  switch (target.family) {
    case 'numeric':
    case 'money':
      return isNumber && source.scale > target.scale;
    case 'real':
      return isNumber && !['smallint', 'real'].includes(source.family);
    case 'double':
      return isNumber && !['smallint', 'integer', 'real', 'double'].includes(source.family);
    case 'date':
      return source.family === 'timestamp';
    case 'time':
      return (
        source.family === 'timestamp' ||
        (source.family === 'time' &&
          (source.scale > target.scale || (sourceType.includes('with time') && targetType.includes('without'))))
      );
    case 'timestamp':
      return source.family === 'timestamp' && source.scale > target.scale;
    case 'interval':
      return source.family === 'interval' && targetType.replace('[]', '') !== 'interval';
    default:
      return false;
  }
}
