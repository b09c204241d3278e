import { uuidOfHex } from '@millrace/values';
import { driver } from '../driver';
import { PAST_LENGTH, int32At } from './elements';

const UUID_SUBTYPE = 4;
const UUID_BYTES = 16;
const DECIMAL_BIAS = 6176;
/** Past these a decimal is written with an exponent. */
const MAX_LEADING_ZEROS = 5;

export const YEAR_1_MS = -62_135_596_800_000;
export const YEAR_10000_MS = 253_402_300_800_000;
const MAX_DATE_MS = 8.64e15;
const DAY_MS = 86_400_000;

/** Null for any other binary value. */
export function uuidAt(bson: Buffer, at: number): string | null {
  if (int32At(bson, at) !== UUID_BYTES || bson[at + PAST_LENGTH] !== UUID_SUBTYPE) return null;
  return uuidOfHex(bson.toString('hex', at + PAST_LENGTH + 1, at + PAST_LENGTH + 1 + UUID_BYTES));
}

export const base64At = (bson: Buffer, at: number): string =>
  bson.toString('base64', at + PAST_LENGTH + 1, at + PAST_LENGTH + 1 + int32At(bson, at));

/** With all its trailing zeros. The driver's long division is needed only past 15 digits. */
export function decimalAt(bson: Buffer, at: number): string {
  const [low, middle, high] = [int32At(bson, at) >>> 0, int32At(bson, at + 4) >>> 0, int32At(bson, at + 12)];
  const scale = DECIMAL_BIAS - ((high >>> 17) & 0x3fff);
  if (middle < 2 ** 21 && int32At(bson, at + 8) === 0 && (high & 0x1ffff) === 0 && scale >= 0) {
    const [sign, digits] = [high < 0 ? '-' : '', String(middle * 2 ** 32 + low)];
    if (scale === 0) return sign + digits;
    if (scale <= digits.length + MAX_LEADING_ZEROS) {
      const padded = digits.padStart(scale + 1, '0');
      return `${sign}${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
    }
  }
  return new (driver().Decimal128)(bson.subarray(at, at + 16)).toString();
}

export const isCalendarTime = (ms: number | bigint): ms is number =>
  typeof ms === 'number' && Math.abs(ms) <= MAX_DATE_MS;

const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));
const lastDay = { number: NaN, text: '' };

/** Neighbouring documents mostly have times of one day, whose date is worked out once. */
function dateOf(ms: number): string {
  const day = Math.floor(ms / DAY_MS);
  if (day !== lastDay.number)
    Object.assign(lastDay, { number: day, text: new Date(day * DAY_MS).toISOString().split('T')[0] });
  return lastDay.text;
}

function clockOf(ms: number): [time: string, fraction: string] {
  const inDay = ((ms % DAY_MS) + DAY_MS) % DAY_MS;
  const seconds = Math.floor(inDay / 1000);
  return [
    `${TWO_DIGITS[Math.floor(seconds / 3600)]}:${TWO_DIGITS[Math.floor(seconds / 60) % 60]}:${TWO_DIGITS[seconds % 60]}`,
    String(1000 + (inDay % 1000)).slice(1),
  ];
}

export function isoTime(ms: number): string {
  const [time, fraction] = clockOf(ms);
  return `${dateOf(ms)}T${time}.${fraction}Z`;
}

/** As PostgreSQL prints it in UTC, where the year before 1 is 1 BC. */
export function postgresTime(ms: number, zone: string): string {
  const [time, fraction] = clockOf(ms);
  const digits = fraction[2] === '0' ? `.${fraction}`.replace(/\.?0+$/, '') : `.${fraction}`;
  const date = dateOf(ms);
  if (ms >= YEAR_1_MS && ms < YEAR_10000_MS) return `${date} ${time}${digits}${zone}`;
  const year = Number(date.slice(0, -6));
  return `${String(year > 0 ? year : 1 - year).padStart(4, '0')}${date.slice(-6)} ${time}${digits}${zone}${year > 0 ? '' : ' BC'}`;
}
