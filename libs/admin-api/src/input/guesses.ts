const GUESSES = Symbol('guesses');

/**
 * An operator may replace a sync's secrets, and may not read them. So a sync in which one has sent any differs from the
 * stored one for every rule and plan, or these would confirm a guess. The store does not see the mark.
 */
export function withGuesses<Row extends object>(row: Row, paths: readonly string[]): Row {
  return paths.length > 0 ? { ...row, [GUESSES]: paths } : row;
}

export function guessesIn(row: object): readonly string[] {
  return (row as { [GUESSES]?: readonly string[] })[GUESSES] ?? [];
}
