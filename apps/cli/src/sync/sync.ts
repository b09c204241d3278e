import { MillraceError } from '@millrace/contracts';
import type { Context } from '../shell/command';
import type { ExitCode } from '../shell/exit-codes';
import { table } from '../terminal/table';
import { idOf, readEnds } from './ends';
import { SyncFolder } from './folder';
import { removeSync } from './remove';
import { SyncRun } from './run-sync';
import type { Request } from './tables';

interface Given extends Request {
  readonly source?: string;
  readonly destination?: string;
  readonly list?: true;
  readonly remove?: string | true;
}

const misuse = (message: string): MillraceError =>
  new MillraceError('BAD_USAGE', message, { fix: 'See "millrace sync --help".' });

async function list({ io, terminal }: Context): Promise<void> {
  const items = await Promise.all((await SyncFolder.all(io)).map((folder) => folder.describe()));
  const rows = items.map(({ id, running, source, destination }) => [
    id,
    running ? 'Running' : 'Stopped',
    source,
    destination,
  ]);
  terminal.answer({ items }, () =>
    rows.length > 0 ? table(rows, { header: ['ID', 'STATE', 'FROM', 'TO'] }) : ['This machine remembers no sync.'],
  );
}

export async function sync(context: Context, given: Given): Promise<ExitCode | void> {
  const { io } = context;
  const { remove, table, filter } = given;
  // Other users of the machine can read a process's arguments.
  process.title = 'millrace sync';
  // Before the URLs, --remove takes the first for its id.
  const words = [remove, given.source, given.destination].filter((word) => typeof word === 'string');
  if (given.list && (words.length > 0 || remove || table || filter)) throw misuse('--list takes nothing else.');
  if (given.list) return list(context);
  if (remove && (table || filter)) throw misuse('--remove is for a whole sync, and takes no --table or --filter.');
  if (typeof remove === 'string' && words.length === 1)
    return removeSync(
      context,
      (await SyncFolder.all(io)).find(({ id }) => id === remove.toLowerCase()),
    );
  if (words.length !== 2)
    throw misuse(`Give the source's URL and the destination's${remove ? ", or a sync's id" : ''}.`);

  const ends = readEnds({ source: words[0], destination: words[1] });
  return remove ? removeSync(context, new SyncFolder(io, idOf(ends)), ends) : new SyncRun(context, ends).run(given);
}
