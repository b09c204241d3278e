import type { Contender } from './contenders/contender';
import type { Load } from './loads/load';
import type { Shape } from './shapes/shape';

export interface RaceOptions {
  readonly scale: number;
  readonly rounds: number;
  /** Passes on what the contenders print. */
  readonly verbose?: boolean;
}

export interface PartOptions extends RaceOptions {
  /** Multiples of `scale`, smallest first. */
  readonly sizes: readonly number[];
  readonly contenders: readonly Contender[];
  readonly loads: readonly Load[];
  readonly shapes: readonly Shape[];
}

/** Those that the command line names among its contenders. */
export function chosenOf<Each extends { readonly name: string }>(
  entrants: readonly Each[],
  { contenders }: PartOptions,
): Each[] {
  return entrants.filter(({ name }) => contenders.some((chosen) => chosen.name === name));
}
