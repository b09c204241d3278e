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
