import { closest, distance } from 'fastest-levenshtein';
import { COMMAND_MEANINGS, MEANINGS, SECURITY_MEANINGS } from './meanings';

const KNOWN = Object.keys({ ...MEANINGS, ...SECURITY_MEANINGS, ...COMMAND_MEANINGS });
const MOST_TYPOS = 2;

/** Warnings and no faults, since Kubernetes and later releases set variables with our prefix too. */
export function mistypedSettings(environment: NodeJS.ProcessEnv): string[] {
  return Object.keys(environment).flatMap((name) => {
    if (KNOWN.includes(name) || !/^mil/i.test(name)) return [];
    const meant = closest(name.toUpperCase(), KNOWN);
    const isTypo = distance(name.toUpperCase(), meant) <= MOST_TYPOS && !environment[meant];
    return isTypo ? `${name} is not a setting, and is ignored. Did you mean ${meant}?` : [];
  });
}
