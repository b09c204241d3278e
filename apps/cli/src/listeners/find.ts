import { ApiError, type CallOptions, type Listener, type MillraceClient } from '@millrace/api-client';
import { someOf } from '@millrace/contracts';
import { closest, distance } from 'fastest-levenshtein';
import { Failure, type Fault } from '../shell/failure';

function notFound(kind: string, name: string, known: readonly string[]): Fault {
  const nearest = known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  const isNear = nearest !== undefined && distance(name.toLowerCase(), nearest.toLowerCase()) <= 3;
  const others = known.length > 0 ? `Choose from ${someOf(known, 8)}.` : 'There are none yet.';
  return {
    code: 'NOT_FOUND',
    message: `There is no ${kind} "${name}".`,
    fix: isNear ? `Did you mean "${nearest}"?` : others,
  };
}

/** Fails with all the names that are not there, so that a command with a slip in it does nothing. */
export function pickNamed<Item extends { name: string }>(kind: string, names: readonly string[], all: Item[]): Item[] {
  const byName = new Map(all.map((item) => [item.name, item]));
  const absent = names.filter((name) => !byName.has(name));
  if (absent.length > 0) throw new Failure(absent.map((name) => notFound(kind, name, [...byName.keys()])));
  return [...new Set(names)].flatMap((name) => byName.get(name) ?? []);
}

export async function findListeners(
  client: MillraceClient,
  names: readonly string[],
  options?: CallOptions,
): Promise<Listener[]> {
  if (names.length === 1) {
    const one = await client.listeners.get(names[0], options).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === 'NOT_FOUND')) throw error;
    });
    if (one?.name === names[0]) return [one];
  }
  return pickNamed('listener', names, await client.listeners.all(options));
}

export const findListener = async (client: MillraceClient, name: string): Promise<Listener> =>
  (await findListeners(client, [name]))[0];
