import {
  counted,
  formatCount,
  formatDuration,
  type Listener,
  type MillraceClient,
  shellWord,
} from '@millrace/api-client';
import { hasStopped } from '../listeners/health';
import type { Context } from '../shell/command';
import { EXIT } from '../shell/exit-codes';
import { Failure } from '../shell/failure';
import { isUnreachable, pause } from '../shell/waiting';
import { MARKS, noticeLines, type Notice } from '../terminal/notice';
import { progressLine, Rate } from '../terminal/progress';
import { dim, green, joined, yellow, type Text } from '../terminal/text';
import type { SyncFolder } from './folder';
import type { Reporter } from './reporter';
import { totalsOf, type Totals } from './totals';

const LOOK_MS = { Starting: 100, Copying: 250, Streaming: 500, Retrying: 500 };
const SLOW_START_MS = 2_000;
const JSON_INTERVAL_MS = 1_000;
const QUIET_INTERVAL_MS = 60_000;
const WITHOUT_SWEEP = 'That takes a config file. Or remove this sync, empty the table, and run it again.';

/** Shows a running sync, and tells each piece of news once. */
export class Watch {
  private readonly startedAt = new Date().toISOString();
  private readonly rates = { copied: new Rate(), written: new Rate() };
  private told = new Set<string>();
  private last: Totals | undefined;
  private copyBeganAt = performance.now();
  private printed = { at: 0, phase: '' };

  constructor(
    private readonly context: Context,
    private readonly client: MillraceClient,
    private readonly folder: SyncFolder,
    private readonly reporter: Reporter,
  ) {}

  /** Throws if a listener stops for good. */
  async until(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        this.look(await this.client.listeners.all());
      } catch (error) {
        if (!isUnreachable(error)) throw error;
        this.tellNews([{ level: 'error', message: (error as Error).message }]);
      }
      await pause(LOOK_MS[this.last?.phase ?? 'Starting'], signal);
    }
  }

  private look(listeners: readonly Listener[]): void {
    const stopped = listeners.filter(hasStopped);
    if (stopped.length > 0) {
      const faults = stopped.map(({ code, message, problem }) => ({
        code: code ?? 'INTERRUPTED',
        message: problem?.message ?? message ?? 'Someone disabled its listener.',
        fix: `${problem?.fix ?? ''} Then run the same command again.`.trim(),
      }));
      throw new Failure(faults, EXIT.failed);
    }
    const totals = totalsOf(listeners);
    this.tellNews(listeners.flatMap((listener) => this.newsOf(listener)));
    this.tellOfCopy(totals);
    this.show(totals, listeners);
    this.last = totals;
  }

  private newsOf({ name, state, problem, message, warnings, lastGap, deadLetters }: Listener): Notice[] {
    const news = warnings.map((warning): Notice => ({
      level: 'warning',
      message: warning,
      fix: warning.includes('set sweep') ? WITHOUT_SWEEP : undefined,
    }));
    if (state === 'Failed')
      news.push({ level: 'error', message: problem?.message ?? message ?? '', fix: problem?.fix });
    if (lastGap && lastGap.at >= this.startedAt && lastGap.code !== 'POSITION_FORGOTTEN')
      news.push({ level: 'warning', message: lastGap.message });
    if (deadLetters > 0) {
      const settings = `MILLRACE_URL=${this.client.transport.url} MILLRACE_TOKEN=$(cat ${shellWord(this.folder.tokenPath)})`;
      const command = `${settings} millrace dead-letters list ${shellWord(name)}`;
      news.push({
        level: 'error',
        message: 'Some changes could not be written, and were set aside.',
        fix: `While this runs, see why: ${command}`,
      });
    }
    return news;
  }

  private tellNews(news: readonly Notice[]): void {
    // A warning of retained WAL is the same news at each size.
    const byGist = new Map(news.map((trouble) => [trouble.message.replace(/\d+ MB/g, ''), trouble]));
    for (const [gist, trouble] of byGist)
      if (!this.told.has(gist)) this.reporter.tell('trouble', trouble, ...noticeLines(trouble));
    this.told = new Set(byGist.keys());
  }

  private tellOfCopy({ copy }: Totals): void {
    if (copy?.state === 'Running' && this.last?.copy?.state === 'Done') this.copyBeganAt = performance.now();
    if (copy?.state !== 'Done' || !this.last || JSON.stringify(copy) === JSON.stringify(this.last.copy)) return;
    const ms = Math.round(performance.now() - this.copyBeganAt);
    const took = this.last.copy?.state === 'Done' ? '' : ` in ${formatDuration(ms)}`;
    this.reporter.tell('copied', { rows: copy.rows, tables: copy.tables }, [
      MARKS.ok,
      ` Copied       ${counted(copy.rows, 'row')}${took}`,
    ]);
  }

  private show(totals: Totals, listeners: readonly Listener[]): void {
    const { phase, written, deadLetters } = totals;
    const { live } = this.reporter;
    if (!this.context.terminal.json) {
      const line = [
        this.lineOf(totals, listeners),
        deadLetters > 0 ? yellow(`  ${formatCount(deadLetters)} set aside`) : '',
      ];
      const isQuiet = phase === 'Streaming' && this.rates.written.of(written) === 0;
      return live.show([line], phase, isQuiet ? QUIET_INTERVAL_MS : undefined);
    }
    if (phase === this.printed.phase && performance.now() - this.printed.at < JSON_INTERVAL_MS) return;
    this.printed = { at: performance.now(), phase };
    this.reporter.tell('status', totals);
  }

  private lineOf({ phase, copy, written, lagMs, behindMs }: Totals, listeners: readonly Listener[]): Text {
    if (phase === 'Retrying') return yellow('Retrying, and nothing is lost meanwhile.');
    if (phase === 'Starting') {
      const isSlow = performance.now() - this.copyBeganAt > SLOW_START_MS;
      const cause = isSlow && listeners.find(({ message }) => message)?.message;
      return cause ? [phase, dim(`  ${cause}`)] : phase;
    }
    if (phase === 'Copying' && copy) {
      const work = { ...copy, label: phase, noun: 'row', done: copy.rows, total: copy.estimatedRows };
      return progressLine(work, this.rates.copied.of(copy.rows), this.reporter.live.redraws);
    }
    const perSecond = this.rates.written.of(written) ?? 0;
    return joined(
      [
        green(phase),
        `lag ${formatDuration(perSecond > 0 ? lagMs : behindMs)}`,
        `${counted(written, 'row')} written`,
        `${formatCount(perSecond)}/s`,
        dim('Ctrl-C stops'),
      ],
      '  ',
    );
  }
}
