import { mayQuoteValues, problemOf, type Logger } from '@millrace/contracts';

const WITHHELD = "The error may quote a row's values, so only the listener's or job's message has its text.";

/** Where a bug arose, without the message that its stack begins with. */
export function framesOf(error: unknown): string | undefined {
  if (!(error instanceof Error) || !error.stack) return undefined;
  const at = error.stack.indexOf(error.message);
  return at < 0 ? undefined : error.stack.slice(0, at) + error.stack.slice(at + error.message.length);
}

export function logFailure(logger: Logger, fields: object, error: unknown): void {
  const { code, message, fix } = problemOf(error);
  if (!mayQuoteValues(code)) return logger.warn({ ...fields, code, fix }, message);
  logger.warn({ ...fields, code, stack: code === 'UNEXPECTED' ? framesOf(error) : undefined }, WITHHELD);
}
