import type { Differences, Verdict } from './types/jobs';

export const VERDICTS: readonly Verdict[] = ['missing', 'extra', 'different', 'unsettled'];

export const totalOf = (differences: Differences): number => VERDICTS.reduce((sum, kind) => sum + differences[kind], 0);
