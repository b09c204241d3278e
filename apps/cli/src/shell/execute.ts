import { MillraceError } from '@millrace/contracts';
import { COMMANDS } from '../commands';
import { Terminal } from '../terminal/terminal';
import type { CommandSpec } from './command';
import { EXIT, type ExitCode } from './exit-codes';
import { reportFailure } from './failure';
import type { Io } from './io';

export async function execute(spec: CommandSpec, given: Record<string, unknown>, io: Io): Promise<ExitCode> {
  const terminal = new Terminal(io, given.json === true);
  try {
    const action = await spec.load();
    return (await action({ io, terminal }, given as never)) ?? EXIT.ok;
  } catch (error) {
    return reportFailure(terminal, error);
  }
}

export function refuseUsage(message: string, argv: readonly string[], io: Io): ExitCode {
  const cause = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).replace('\n(Did', ' (Did');
  const isCommand = COMMANDS.some(({ usage }) => usage.split(' ')[0] === argv[0]);
  const fix = `See "millrace ${isCommand ? `${argv[0]} ` : ''}--help".`;
  return reportFailure(new Terminal(io, argv.includes('--json')), new MillraceError('BAD_USAGE', cause, { fix }));
}
