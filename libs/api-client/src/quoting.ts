/** As a word of a command that the user may paste into a shell. */
export const shellWord = (word: string): string =>
  /^[\w./:@=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** As one part of a table's name in a config, which is written as in SQL. */
export const sqlWord = (name: string): string => `"${name.replaceAll('"', '""')}"`;
