import { type AdminApiSettings, applyAtStart, Refusal } from '@millrace/admin-api';
import { type Logger, MillraceError } from '@millrace/contracts';
import type { Context } from '../shell/command';
import { reportFailure } from '../shell/failure';
import { planSummary } from './plan-lines';
import { faultsIn, readFiles, soundConfigOf } from './read-files';

export type ApplyFiles = (api: AdminApiSettings, logger: Logger) => Promise<void>;

/** Reads the files at once, so that nothing is started for a faulty one. */
export async function filesToApply({ io, terminal }: Context, paths: readonly string[]): Promise<ApplyFiles> {
  const files = await readFiles(paths, io);
  const config = soundConfigOf(files);
  return async (api, logger) => {
    // A restart is nobody's decision to undo what an operator has stopped.
    const plan = await applyAtStart(api, { config, keepStopped: true }).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      reportFailure(terminal, faultsIn(files, error.problems));
      throw new MillraceError('CONFIG_FILE_INVALID', 'Its config has the faults above, and nothing of it was applied.');
    });
    for (const { resource, name, effects } of plan.changes)
      for (const { message } of effects) logger.warn({}, `The ${resource} "${name}": ${message}`);
    for (const warning of plan.warnings) logger.warn({}, warning);
    logger.info({}, `Read ${paths.join(', ')}. ${planSummary(plan, 'applied')}`);
  };
}
