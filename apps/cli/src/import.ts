import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { counted } from '@millrace/api-client';
import { loadSources } from '@millrace/config-file';
import { MillraceError } from '@millrace/contracts';
import { importFiles, ImportRefusal, type Imported, type Omission } from '@millrace/importers';
import { failureOfFiles } from './config/read-files';
import type { Context } from './shell/command';
import { EXIT, type ExitCode } from './shell/exit-codes';
import type { Io } from './shell/io';
import { bold, dim, red, yellow, type Text } from './terminal/text';

interface Given {
  readonly files: string[];
  readonly output?: string;
  readonly adopt?: boolean;
}

const HEADINGS: Record<Omission['kind'], Text> = {
  unneeded: bold('Not needed:'),
  differs: yellow('Not carried over, or not the same:'),
  blocking: red('To settle first. A listener cannot be applied until you remove its settleFirst:'),
};

async function convert(io: Io, { files, adopt }: Given): Promise<Imported> {
  const { sources, faults } = await loadSources(files, io);
  if (faults.length > 0) throw failureOfFiles(faults);
  try {
    return importFiles(sources, { adopt });
  } catch (error) {
    throw error instanceof ImportRefusal ? failureOfFiles(error.faults) : error;
  }
}

async function writeNew(io: Io, path: string, text: string): Promise<void> {
  try {
    await writeFile(resolve(io.cwd, path), text, { flag: 'wx' });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new MillraceError('BAD_USAGE', code === 'EEXIST' ? `${path} exists.` : `${path} cannot be made (${code}).`, {
      fix: 'Name a new file in a folder that you may write to.',
    });
  }
}

function* reportOf({ omissions, variables, listeners }: Imported, output = 'FILE'): Generator<Text> {
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const some = omissions.filter((omission) => omission.kind === kind);
    if (some.length > 0) yield heading;
    for (const { where, owner, setting, advice } of some)
      yield ['  ', dim(`${where} ${owner}: `), bold(setting), ': ', advice];
  }
  if (variables.length > 0) yield bold('Variables to set:');
  for (const { name, meaning } of variables) yield ['  ', bold(name), ': ', meaning];
  yield `Imported ${counted(listeners.length, 'listener')}. Next: millrace diff -f ${output}`;
}

export async function importConfigs({ io, terminal }: Context, given: Given): Promise<ExitCode> {
  const imported = await convert(io, given);
  if (given.output) await writeNew(io, given.output, imported.yaml);
  if (terminal.json) terminal.printJson(imported);
  else {
    if (!given.output) terminal.write(imported.yaml);
    for (const line of reportOf(imported, given.output)) terminal.note(line);
  }
  return imported.omissions.some(({ kind }) => kind === 'blocking') ? EXIT.no : EXIT.ok;
}
