import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { CommandSpec, OptionSpec } from './command';
import type { Io } from './io';

const manifest = createRequire(import.meta.url)('millrace/package.json') as { version: string };

const FOOTER = `
Commands find the API by MILLRACE_URL and MILLRACE_TOKEN. Without them they use
the "millrace start" of this folder. "millrace COMMAND --help" has examples.`;

export type Chosen = (spec: CommandSpec, given: Record<string, unknown>) => void;

const isBlank = (value: unknown): boolean => typeof value === 'string' && value.trim() === '';

function wholeNumber(text: string, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It takes a whole number from 1 to ${most}.`);
}

function optionOf(flags: string, spec: OptionSpec): Option {
  const { help, repeats, required = false, choices, upTo } = spec;
  const option = new Option(flags, help).makeOptionMandatory(required).default(spec.default);
  if (choices) {
    const exactly = option.choices(choices).parseArg?.bind(option);
    return option.argParser((text) => exactly?.(text.toLowerCase(), undefined));
  }
  if (upTo) return option.argParser((text) => wholeNumber(text, upTo));
  if (repeats) return option.argParser((text, earlier: string[] = []) => [...earlier, text]);
  if (!option.required || option.variadic) return option;
  return option.argParser((text, earlier) => {
    if (earlier !== spec.default) throw new InvalidArgumentError('It may be given only once.');
    return text;
  });
}

function addCommand(program: Command, spec: CommandSpec, chosen: Chosen): void {
  const [, first, rest] = /^(?:([\w-]+) (?=\w))?(.*)$/.exec(spec.usage) ?? [];
  const parent = first ? (program.commands.find((each) => each.name() === first) ?? program.command(first)) : program;
  if (spec.parentSummary) parent.description(spec.parentSummary);
  const command = parent.command(rest, { isDefault: spec.isDefault }).description(spec.summary);
  for (const [flags, option] of Object.entries(spec.options ?? {}))
    command.addOption(optionOf(flags, typeof option === 'string' ? { help: option } : option));
  if (spec.json !== false) command.option('--json', 'print JSON, for a script');
  const examples = ['Examples:', ...spec.examples].join('\n  ');
  if (spec.parentSummary) parent.addHelpText('after', `\n${examples}`);
  command.addHelpText('after', `\n${spec.notes ? `${spec.notes}\n\n` : ''}${examples}`).action(() => {
    const named = command.registeredArguments.map((each, index) => [
      each.name(),
      command.processedArgs[index] as unknown,
    ]);
    const given: Record<string, unknown> = { ...command.opts(), ...(Object.fromEntries(named) as object) };
    // As an unset shell variable gives. Taken for none, it would often mean "all".
    const empty = Object.keys(given).find((name) => [given[name]].flat().some(isBlank));
    if (empty) command.error(`error: an empty value was given for ${empty}`);
    chosen(spec, given);
  });
}

/** It throws in place of exiting, and prints help but no error. */
export function programOf(specs: readonly CommandSpec[], { stdout, stderr }: Io, chosen: Chosen): Command {
  const program = new Command('millrace')
    .description('Keeps other systems in step with a database, in real time.')
    .version(manifest.version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .helpCommand('help [command]', 'print the help of a command')
    .addHelpText('after', FOOTER)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride()
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: () => undefined,
    });
  for (const spec of specs) addCommand(program, spec, chosen);
  return program;
}
