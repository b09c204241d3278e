import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { reportFailure } from '../shell/failure';
import { untilStopped } from '../shell/waiting';
import { noticeLines } from '../terminal/notice';
import { bold, type Text } from '../terminal/text';
import { checkEnds, chooseAndTell } from './checks';
import { idOf, type Ends } from './ends';
import type { Engine } from './engine';
import { SyncFolder } from './folder';
import { Reporter } from './reporter';
import { save } from './save';
import type { Request } from './tables';
import { Watch } from './watch';
import { withEngine } from './with-engine';

/** One run of a sync, from its checks until it is stopped. */
export class SyncRun {
  private readonly folder: SyncFolder;
  private readonly reporter: Reporter;
  /** Whether the folder may know of something that was made on a server. */
  private isSaved = false;
  private slots: string[] = [];

  constructor(
    private readonly context: Context,
    private readonly ends: Ends,
  ) {
    this.folder = new SyncFolder(context.io, idOf(ends));
    this.reporter = new Reporter(context);
  }

  async run(request: Request): Promise<ExitCode> {
    const { context, folder, reporter } = this;
    const signal = untilStopped(context);
    const lock = await folder.claim();
    this.isSaved = folder.isLabelled;
    try {
      reporter.busy('Checking');
      return await withEngine(context, folder, (engine) => this.work(engine, request, signal));
    } catch (error) {
      reporter.live.clear();
      return signal.aborted ? EXIT.interrupted : reportFailure(context.terminal, error);
    } finally {
      reporter.live.clear();
      if (this.isSaved) this.tellWhatRemains();
      else await folder.delete();
      await lock.close();
    }
  }

  private async work(engine: Engine, request: Request, signal: AbortSignal): Promise<ExitCode> {
    const { context, ends, folder, reporter } = this;
    const { client } = engine;
    try {
      if (!(await checkEnds(client, ends, reporter, signal))) return EXIT.no;
      reporter.busy('Checking the tables');
      const choice = await chooseAndTell(client, ends, request, reporter);
      await save(client, { ends, choice, filter: request.filter }, reporter, signal);
      await folder.label({ source: ends.source.label, destination: ends.destination.label });
      this.isSaved = true;
      await engine.startPumps();
      await this.tellOfOthers();
      await new Watch(context, client, folder, reporter).until(signal);
      return EXIT.ok;
    } finally {
      reporter.busy('Stopping');
      const listeners = await client.listeners.all().catch(() => []);
      if (ends.source.connection.type === 'postgres') this.slots = listeners.map((listener) => engine.slotOf(listener));
    }
  }

  /** A URL that was mistyped or has changed makes another sync, and the first is easily forgotten. */
  private async tellOfOthers(): Promise<void> {
    const { context, folder, ends, reporter } = this;
    if (ends.source.connection.type !== 'postgres') return;
    for (const other of await SyncFolder.all(context.io)) {
      const found = other.id === folder.id ? null : await other.describe().catch(() => null);
      if (found?.source !== ends.source.label || found.running) continue;
      const message = `A sync from this source to ${found.destination} is stopped, and its slot holds WAL.`;
      const trouble = { level: 'warning', message, fix: `Run it again, or remove it: ${other.removal}` } as const;
      reporter.tell('trouble', trouble, ...noticeLines(trouble));
    }
  }

  private tellWhatRemains(): void {
    const { context, folder, ends, slots } = this;
    const remains: Text[] =
      ends.source.connection.type === 'postgres'
        ? [
            [bold(`Its replication slot${slots.map((slot) => ` ${slot}`).join()} remains on the source.`)],
            'It holds WAL there until the sync runs again, which can fill the disk.',
            'To remove the slot and forget the sync (the copied rows stay):',
          ]
        : ['It has left nothing on the source. To forget it (the copied rows stay):'];
    if (context.terminal.json) this.reporter.tell('stopped', { id: folder.id, slots, remove: folder.removal });
    // On standard error, which is still read when a closed pipe is what stopped it.
    context.terminal.note(
      '',
      'The sync is stopped. Run the same command to resume.',
      ...remains,
      `  ${folder.removal}`,
    );
  }
}
