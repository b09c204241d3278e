import type { Arena } from '../arena';
import type { Contender, Profile } from '../contenders/contender';
import type { Figures } from '../figures';
import type { Heat, Trial } from '../heats';

export interface Race {
  readonly arena: Arena;
  readonly contender: Contender;
  /** The contender's own processes. */
  readonly pids: readonly number[];
  /** 1 is the load's usual size. */
  readonly scale: number;
}

export interface Load extends Heat {
  readonly profile: Profile;
  warmUp(race: Race): Promise<unknown>;
  /** One round. It starts from the same table every time, and ends when the target has every change. */
  measure(race: Race): Promise<Figures>;
}

export const trialOf = (load: Load, race: Race): Trial => ({
  heat: load,
  warmUp: () => load.warmUp(race),
  async measure(scale) {
    const figures = await load.measure({ ...race, scale });
    if (race.contender.deletesLate) await race.arena.catchUp();
    await race.arena.checkTables();
    return figures;
  },
});
