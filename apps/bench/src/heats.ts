import { Arena } from './arena';
import type { Contender, OnOutput } from './contenders/contender';
import { shown, type Figures } from './figures';
import { chosenOf, type PartOptions } from './options';
import { outputOf, progress, reportFailure } from './progress';
import { inRounds, medians } from './rounds';
import type { Target } from './targets';

const REPORTED_OUTPUT_CHARACTERS = 4_000;

export type Entrant = Pick<Contender, 'name' | 'title' | 'usesJvm'>;

/** A load as the report knows it. */
export interface Heat {
  readonly name: string;
  readonly description: string;
  readonly targets: readonly Target[];
}

/** A heat on a contender that runs. */
export interface Trial {
  readonly heat: Heat;
  /** Default: a round of a smaller size. */
  warmUp?(): Promise<unknown>;
  /** One round, which also checks what arrived. A scale of 1 is the usual size. */
  measure(scale: number): Promise<Figures>;
}

export interface Result {
  readonly entrant: Entrant;
  readonly heat: Heat;
  readonly size: number;
  /** The medians of its rounds. */
  readonly figures: Figures;
}

export interface Track {
  readonly arena: Arena;
  readonly onOutput: OnOutput;
  /** Warms up, and runs every round at every size. Within a round the trials take turns. */
  readonly time: (...trials: Trial[]) => Promise<void>;
}

/** A JVM's rate settles after some 500,000 changes. */
export const warmUpShare = ({ usesJvm }: Entrant): number => (usesJvm ? 0.5 : 0.1);

async function* timeTrials(entrant: Entrant, trials: readonly Trial[], options: PartOptions): AsyncGenerator<Result> {
  for (const trial of trials) {
    progress(`${entrant.title}, ${trial.heat.name}: warming up`);
    await (trial.warmUp?.() ?? trial.measure(options.scale * warmUpShare(entrant)));
  }
  for (const size of options.sizes) {
    const rounds = await inRounds(options.rounds, async (round) => {
      const all: Figures[] = [];
      for (const trial of trials) {
        const figures = await trial.measure(options.scale * size);
        const texts = shown(figures).map(({ title, text }) => `${title} ${text}`);
        progress(`${entrant.title}, ${trial.heat.name}, round ${round}: ${texts.join('; ')}`);
        all.push(figures);
      }
      return all;
    });
    yield* trials.map(({ heat }, at) => ({ entrant, heat, size, figures: medians(rounds.map((all) => all[at])) }));
  }
}

/** Runs the entrants that were chosen, one at a time and each on new servers. If one fails, the others still run. */
export async function timeEach<Each extends Entrant>(
  entrants: readonly Each[],
  options: PartOptions,
  run: (entrant: Each, track: Track) => Promise<unknown>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const entrant of chosenOf(entrants, options)) {
    let output = '';
    const onOutput = (text: string): void => {
      output = (output + text).slice(-REPORTED_OUTPUT_CHARACTERS);
      outputOf(options)(text);
    };
    const time = async (...trials: Trial[]): Promise<void> => {
      for await (const result of timeTrials(entrant, trials, options)) results.push(result);
    };
    progress(`${entrant.title}: starting`);
    await Arena.with((arena) => run(entrant, { arena, onOutput, time })).catch((error: unknown) =>
      reportFailure(entrant.title, error, output),
    );
  }
  return results;
}
