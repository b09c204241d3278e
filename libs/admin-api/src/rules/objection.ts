import { type MillraceError, type Problem, problemOf } from '@millrace/contracts';
import type { Flow } from './flow';

/** What a rule finds wrong with an edit. Its `path` is within one of the resources that it names. */
export interface Objection extends Problem {
  readonly connection?: string;
  readonly listener?: string;
  readonly sync?: string;
}

export function objectionTo({ listener }: Pick<Flow, 'listener'>, problem: Problem | MillraceError): Objection {
  const plain = problem instanceof Error ? problemOf(problem) : problem;
  return { ...plain, listener: listener.name, sync: listener.syncName };
}
