import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY, textOfPage, tokensOf, type Block } from '@millrace/testing';

const RUN_OPTIONS = ['file', 'on', 'put', 'patch', 'like'];
const OPTIONS = [...RUN_OPTIONS, 'exits', 'until', 'then', 'id', 'tested-by', 'not-run'];

/** Each reason, and a command that a block must have to claim it. The manual admits them all. */
const NOT_RUN = {
  kubernetes: /\b(kubectl|helm) /,
  docker: /\bdocker[ -]/,
  suite: /^npm (test|run)\b/m,
};

export const isRunHere = ({ language, options }: Block) =>
  !options['tested-by'] && !options['not-run'] && (language === 'sh' || RUN_OPTIONS.some((name) => name in options));

function faultOfExcuse(reason: string, code: string) {
  const admitted = tokensOf(textOfPage('docs/testing.md')).some((token) => token.raw === `\`${reason}\``);
  if (!NOT_RUN[reason]?.test(code) || !admitted) return `cannot be excused by not-run=${reason}`;
  const { scripts } = JSON.parse(textOfPage('package.json'));
  const missing = [...code.matchAll(/^npm run ([\w:-]+)/gm)].find(([, name]) => !(name in scripts));
  return missing && `names the script ${missing[1]}, which does not exist`;
}

/** Why nothing would notice if the block were wrong. */
export function faultOf(page: string, block: Block) {
  const { language, code, options } = block;
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) return `has the unknown option ${unknown}`;
  if (options['not-run']) return faultOfExcuse(options['not-run'], code);
  const tester = options['tested-by'];
  if (tester) {
    const readsIt = existsSync(join(REPOSITORY, tester)) && textOfPage(tester).includes(page);
    return readsIt ? undefined : `is not read by ${tester}`;
  }
  if (language === 'text')
    return /^(\$|millrace|npm|api|curl) /.test(code) ? 'is a command in a text block' : undefined;
  return isRunHere(block) ? undefined : 'is not run: see "The manual" in docs/testing.md';
}
