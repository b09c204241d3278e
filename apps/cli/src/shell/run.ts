import { CommanderError } from 'commander';
import { COMMANDS } from '../commands';
import type { CommandSpec } from './command';
import { EXIT, type ExitCode } from './exit-codes';
import type { Io } from './io';
import { programOf } from './program';

/** Runs one command line, without the program's name, and gives its exit code. */
export async function run(argv: readonly string[], io: Io): Promise<ExitCode> {
  // A reader that has left, as `head` does, is no error.
  for (const stream of [io.stdout, io.stderr]) stream.on('error', () => undefined);
  let chosen: [CommandSpec, Record<string, unknown>] | undefined;
  try {
    programOf(COMMANDS, io, (...choice) => (chosen = choice)).parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.ok;
    if (error.code === 'commander.help') return EXIT.badInput;
    return (await import('./execute')).refuseUsage(error.message, argv, io);
  }
  return chosen ? (await import('./execute')).execute(...chosen, io) : EXIT.ok;
}
