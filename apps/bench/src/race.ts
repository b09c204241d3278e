import type { Contender } from './contenders/contender';
import { timeEach, type Result } from './heats';
import { trialOf, type Load } from './loads/load';
import type { PartOptions } from './options';

/** Each contender starts once for each profile, and runs its loads of that profile in turn. */
export async function runRaces(options: PartOptions): Promise<Result[]> {
  const results: Result[] = [];
  for (const profile of new Set(options.loads.map((load) => load.profile))) {
    const loadsOf = ({ loads }: Contender): Load[] =>
      options.loads.filter((load) => load.profile === profile && (loads?.includes(load.name) ?? true));
    const contenders = options.contenders.filter((contender) => loadsOf(contender).length > 0);
    const timed = await timeEach(contenders, options, async (contender, { arena, onOutput, time }) => {
      const race = { arena, contender, pids: await contender.start(arena, profile, onOutput), scale: options.scale };
      await arena.catchUp();
      for (const load of loadsOf(contender)) await time(trialOf(load, race));
    });
    results.push(...timed);
  }
  return results;
}
