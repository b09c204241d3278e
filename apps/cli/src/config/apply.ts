import { applyConfig, type ConfigRequest, type Plan, planConfig } from '@millrace/api-client';
import type { ConfigFiles } from '@millrace/config-file';
import { MillraceError } from '@millrace/contracts';
import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { failureOf } from '../shell/failure';
import { connect } from '../shell/find-api';
import type { Io } from '../shell/io';
import { planLines } from './plan-lines';
import { faultsIn, readFiles, soundConfigOf } from './read-files';

interface Given extends Omit<ConfigRequest, 'config'> {
  readonly file: readonly string[];
  readonly yes?: boolean;
}

async function requestOf(io: Io, { file, prune, keepStopped }: Given): Promise<[ConfigRequest, ConfigFiles]> {
  const files = await readFiles(file, io);
  const { config } = files;
  if (config && files.faults.length > 0) {
    try {
      await planConfig(connect(io), { config, prune, keepStopped });
    } catch (error) {
      // Whatever else keeps the API from judging can wait until the files are mended.
      const { faults, exitCode } = failureOf(error);
      if (exitCode === EXIT.badInput)
        throw faultsIn(
          files,
          faults.filter(({ path }) => path),
        );
    }
  }
  return [{ config: soundConfigOf(files), prune, keepStopped }, files];
}

function placingFaults(files: ConfigFiles, call: Promise<Plan>): Promise<Plan> {
  return call.catch((error: unknown) => {
    const { faults, exitCode } = failureOf(error);
    throw faultsIn(files, faults, exitCode);
  });
}

export async function diff({ io, terminal }: Context, given: Given): Promise<ExitCode> {
  const [request, files] = await requestOf(io, given);
  const plan = await placingFaults(files, planConfig(connect(io), request));
  terminal.answer(plan, () => planLines(plan, 'planned'));
  return plan.changes.length > 0 ? EXIT.no : EXIT.ok;
}

export async function apply({ io, terminal }: Context, given: Given): Promise<ExitCode> {
  const [request, files] = await requestOf(io, given);
  const client = connect(io);
  if (given.yes) {
    const applied = await placingFaults(files, applyConfig(client, request));
    terminal.answer({ applied: true, ...applied }, () => planLines(applied, 'applied'));
    return EXIT.ok;
  }

  const plan = await placingFaults(files, planConfig(client, request));
  if (plan.changes.length === 0) {
    terminal.answer({ applied: true, ...plan }, () => planLines(plan, 'planned'));
    return EXIT.ok;
  }
  // With the question, so that both are seen when the answer goes to a file.
  for (const line of planLines(plan, 'planned')) terminal.note(line);
  if (given.file.includes('-')) {
    const fix = 'Add --yes to go ahead without being asked, or name a file.';
    throw new MillraceError('BAD_USAGE', 'Standard input holds the config, so it cannot give an answer too.', { fix });
  }
  const isAgreed = await terminal.confirm('Apply this plan?');
  if (isAgreed) await placingFaults(files, applyConfig(client, { ...request, fingerprint: plan.fingerprint }));
  terminal.answer({ applied: isAgreed, ...plan }, () => [isAgreed ? 'Applied.' : 'Nothing was applied.']);
  return isAgreed ? EXIT.ok : EXIT.no;
}
