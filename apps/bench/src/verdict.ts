const exactly = (limit: number): string => limit.toLocaleString('en-US', { maximumFractionDigits: 3 });

export const verdict = (figure: number, limit: number): string => (figure <= limit ? 'met' : 'MISSED');

/** A target and its verdict, as a table shows them. */
export const atMost = (figure: number, limit: number, unit = ''): string =>
  `${exactly(limit)}${unit}, ${verdict(figure, limit)}`;

export const atLeast = (figure: number, limit: number, unit = ''): string =>
  `${exactly(limit)}${unit}, ${verdict(limit, figure)}`;
