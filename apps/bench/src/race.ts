import { MillraceError, describeProblem, messageOf } from '@millrace/contracts';
import { Arena } from './arena';
import type { Contender, OnOutput } from './contenders/contender';
import { digits, type Figures, type Load } from './loads/load';
import type { Shape } from './shapes/shape';

const REPORTED_OUTPUT_CHARACTERS = 4_000;

export interface RaceOptions {
  readonly scale: number;
  readonly rounds: number;
  /** Passes on what the contenders print. */
  readonly verbose?: boolean;
}

export interface PartOptions extends RaceOptions {
  readonly contenders: readonly Contender[];
  readonly shapes: readonly Shape[];
}

export interface Result {
  readonly contender: Contender;
  readonly load: Load;
  readonly rounds: readonly Figures[];
}

export const progress = (text: string): void => void process.stderr.write(`${text}\n`);

export const outputOf =
  ({ verbose }: RaceOptions): OnOutput =>
  (text) =>
    void (verbose && process.stderr.write(text));

/** Runs loads of one profile on one start of a contender. */
async function runLoads(contender: Contender, loads: readonly Load[], options: RaceOptions): Promise<Result[]> {
  let output = '';
  const onOutput = (text: string): void => {
    output = (output + text).slice(-REPORTED_OUTPUT_CHARACTERS);
    outputOf(options)(text);
  };
  return Arena.with(async (arena) => {
    const pids = await contender.start(arena, loads[0].profile, onOutput);
    const race = { arena, contender, pids, scale: options.scale };
    await arena.catchUp();
    const results: Result[] = [];
    for (const load of loads) {
      progress(`${contender.title}, ${load.name}: warming up`);
      await load.warmUp(race);
      const rounds: Figures[] = [];
      while (rounds.length < options.rounds) {
        const figures = await load.measure(race);
        await arena.checkTables();
        rounds.push(figures);
        const headline = figures.p50Ms ? `p50 ${figures.p50Ms.toFixed(2)} ms` : `${digits(figures.changesPerSecond)}/s`;
        progress(`${contender.title}, ${load.name}: round ${rounds.length}, ${headline}, tables equal`);
      }
      results.push({ contender, load, rounds });
    }
    return results;
  }).catch((cause: unknown) => {
    const reason = cause instanceof MillraceError ? describeProblem(cause) : messageOf(cause);
    const lastWords = output && `\nIts last output:\n${output}`;
    throw new Error(`${contender.title} failed: ${reason}${lastWords}`, { cause });
  });
}

/** Runs one contender at a time. One that fails is reported, and the others still run. */
export async function runRaces(
  contenders: readonly Contender[],
  loads: readonly Load[],
  options: RaceOptions,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const profile of new Set(loads.map((load) => load.profile))) {
    for (const contender of contenders) {
      const alike = loads.filter((load) => load.profile === profile && (contender.loads?.includes(load.name) ?? true));
      if (alike.length === 0) continue;
      try {
        results.push(...(await runLoads(contender, alike, options)));
      } catch (error) {
        progress(messageOf(error));
        process.exitCode = 1;
      }
    }
  }
  return results;
}
