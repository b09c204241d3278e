const FIRST_RETRY_MS = 200;

/** The wait before the next try, after so many tries again that have failed too. */
export function backOffMs(retries: number, capMs: number, growth = 2): number {
  return Math.min(FIRST_RETRY_MS * growth ** retries, capMs);
}
