import { dottedName, problemOf, type Json, type JsonObject } from '@millrace/contracts';
import { shaperOf } from '../shaper-of';
import { isTableFault, unsupported, withEnds, type EndsContext } from './ends';

/** Readies the destination's sequences for a cut-over, since the log does not carry them. */
export async function setSequences(context: EndsContext): Promise<Json> {
  const { environment, listener, sync } = context;
  const shaper = await shaperOf(environment, listener, sync);
  return withEnds(context, async ({ source, destination }) => {
    if (!destination.advanceSequences) throw unsupported(sync.destinationType, 'set sequences');
    const [set, failed]: JsonObject[][] = [[], []];
    for (const { shape } of (await source.tables()).tables) {
      try {
        const { output, origins } = shaper.of(shape).mapping;
        const values = (await source.sequences?.(shape)) ?? [];
        const atSource = output.columns.flatMap(({ name }, index) => {
          const origin = origins[index];
          const value = values.find(({ column }) => origin !== undefined && column === shape.columns[origin].name);
          return value ? [{ column: name, used: value.used }] : [];
        });
        for (const { next, moved, problem, ...place } of await destination.advanceSequences(output, atSource)) {
          if (next === null) failed.push({ ...place, ...problem });
          else set.push({ ...place, next, moved, warning: problem && { ...problem } });
        }
      } catch (error) {
        if (!isTableFault(error)) throw error;
        failed.push({ table: dottedName(shape), column: null, sequence: null, ...problemOf(error) });
      }
    }
    return { set, failed };
  });
}
