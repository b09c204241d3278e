import type { Terminal } from '../terminal/terminal';
import type { ExitCode } from './exit-codes';
import type { Io } from './io';

export interface Context {
  readonly io: Io;
  readonly terminal: Terminal;
}

/** `given` has the arguments and the options by name, in camel case. Returning nothing is success. */
export type Action<Given = never> = (context: Context, given: Given) => Promise<ExitCode | void> | ExitCode | void;

export interface OptionSpec {
  readonly help: string;
  /** It may be given several times, and yields a list. */
  readonly repeats?: boolean;
  readonly required?: boolean;
  readonly choices?: readonly string[];
  /** It takes a whole number, up to this one. */
  readonly upTo?: number;
  readonly default?: string | number;
}

export interface CommandSpec {
  /** Such as `verify <listener>`, or `dead-letters replay <listener> [ids...]`. */
  readonly usage: string;
  readonly summary: string;
  /** For the first word of a command of two. */
  readonly parentSummary?: string;
  /** It also runs when its second word is left out. */
  readonly isDefault?: boolean;
  /** By flags, such as `-f, --file <file>`. */
  readonly options?: Readonly<Record<string, string | OptionSpec>>;
  /** False if it has no `--json`. */
  readonly json?: false;
  readonly notes?: string;
  readonly examples: readonly string[];
  load(): Promise<Action>;
}
