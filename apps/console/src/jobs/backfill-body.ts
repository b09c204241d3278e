function keyOf(line: string): string {
  if (!/^[[{]/.test(line)) return JSON.stringify(line);
  try {
    JSON.parse(line);
    return line;
  } catch {
    throw new Error(`The key ${line} is not valid JSON. Write a key of several columns as [17, "b"].`);
  }
}

/** Built as text, since a long number in a key would lose digits if it were parsed. */
export function backfillBody(tables: readonly string[] | undefined, keyLines: string): string {
  const keys = keyLines
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .map(keyOf);
  const fields = [tables && `"tables":${JSON.stringify(tables)}`, keys.length > 0 && `"keys":[${keys.join()}]`];
  return `{${fields.filter(Boolean).join()}}`;
}
