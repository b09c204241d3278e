import { problemOf, type Logger } from '@millrace/contracts';
import { framesOf } from '@millrace/runtime';

/** An error's own words may quote a row or a secret, so the log gets where it arose and no more. */
export function logStray(logger: Logger, error: unknown, message: string): void {
  logger.error({ code: problemOf(error).code, stack: framesOf(error) }, message);
}

/** In place of Node's own listener, which prints plain text. */
export function logWarnings(logger: Logger): void {
  process.removeAllListeners('warning');
  process.on('warning', ({ name, message }) => logger.warn({}, `${name}: ${message}`));
}

/** Node would print an uncaught error whole, with every property, such as a failed query's values. */
export function logStrayErrors(logger: Logger): void {
  logWarnings(logger);
  // A connector that forgets one promise must not end the API and every other sync. No cursor moves on its account.
  process.on('unhandledRejection', (error) => logStray(logger, error, 'A failure was not handled. The app goes on.'));
  process.on('uncaughtException', (error) => {
    logStray(logger, error, 'The app has crashed. The next start resumes from the last cursor.');
    process.exit(1);
  });
}
