const WORDS = new Map<string, boolean | null>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['~', null],
  ['', null],
]);
const NUMERAL = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;

/** The fields that hold JSON of the user's own, where nothing says whether a number or text is wanted. */
const FREE_FORM = /^(pipelineStages|pipeline|query|projection|sort|body)$/i;

/** What a value without quotes is. It is a number only if that number is written the same way. */
export function readPlain(text: string): string | number | boolean | null {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  const isExact =
    NUMERAL.test(text) && String(Number(text)) === text && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
  return isExact ? Number(text) : text;
}

/** For one that `readPlain` left as text: whether that could pass unnoticed where a number was meant. */
export function isAmbiguous(text: string, keys: readonly string[]): boolean {
  return NUMERAL.test(text) && !/^connections$/i.test(keys[0]) && keys.slice(2, -1).some((key) => FREE_FORM.test(key));
}
