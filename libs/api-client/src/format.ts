/** In English, as the console and the command line are. Made on first use, since Intl's data takes 7 MB. */
function numberFormat(options: Intl.NumberFormatOptions): { format(value: number): string } {
  let made: Intl.NumberFormat | undefined;
  return { format: (value) => (made ??= new Intl.NumberFormat('en', options)).format(value) };
}

const whole = numberFormat({ maximumFractionDigits: 0 });
const brief = numberFormat({ notation: 'compact', maximumSignificantDigits: 3 });
const tenths = numberFormat({ maximumFractionDigits: 1 });

const TIME_UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

const rounded = (value: number): string => (value < 10 ? tenths : whole).format(value);

export const formatCount = (count: number): string => whole.format(count);

export const formatRate = (rate: number): string => (rate < 10_000 ? rounded(rate) : brief.format(rate));

/** As in `3 rows`. */
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function formatDuration(ms: number): string {
  const unit = TIME_UNITS.find(([, size]) => ms >= size);
  return unit ? `${rounded(ms / unit[1])} ${unit[0]}` : `${whole.format(ms)} ms`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${rounded(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

/** As in `5 min ago` or `in 7 d`. Two clocks never quite agree, so what is near is `just now`. */
export function formatFromNow(ms: number): string {
  const distance = Math.abs(ms);
  if (distance < 10_000) return 'just now';
  const [unit, size] = TIME_UNITS.find(([, size]) => distance >= size) ?? TIME_UNITS[3];
  const span = `${Math.floor(distance / size)} ${unit}`;
  return ms < 0 ? `${span} ago` : `in ${span}`;
}
