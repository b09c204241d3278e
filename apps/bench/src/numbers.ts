/** At least one `step`, and a whole number of them. */
export const scaled = (size: number, scale: number, step = 1): number =>
  Math.max(1, Math.round((size * scale) / step)) * step;

export const digits = (value: number): string => Math.round(value).toLocaleString('en-US');
