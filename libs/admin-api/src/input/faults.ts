import { type ErrorCode, isWithin, MillraceError, type Problem, problemOf } from '@millrace/contracts';
import { nearest } from '@millrace/filter-language';

const MAX_FAULTS = 50;
const MAX_QUOTED_LENGTH = 200;

/** A request turned down for what it asks, with everything that is wrong with it. */
export class Refusal extends MillraceError {
  constructor(readonly problems: readonly Problem[]) {
    super(
      problems[0].code,
      problems
        .slice(0, MAX_FAULTS)
        .map(({ message }) => message)
        .join(' '),
      problems[0],
    );
  }
}

/** Gathers what is wrong with one request, so that the user learns it all at once. */
export class Faults {
  private readonly problems: Problem[] = [];

  /** `complaint` continues a sentence that the path begins. A field gets one fault, which covers what is inside it. */
  add(path: string, complaint: string, fix?: string, code: ErrorCode = 'INVALID_CONFIG'): void {
    this.keep(problemOf(new MillraceError(code, `${path} ${complaint}.`, { path, fix })));
  }

  addUnknownKey(parent: string, key: string, known: readonly string[]): void {
    // A body can hold a great many keys, and each suggestion has its cost.
    if (this.problems.length >= MAX_FAULTS) return;
    const otherwise = known.length > 0 ? `Use ${listOf(known)}.` : 'Leave it out.';
    this.add(pathTo(parent, quotable(key)), 'is not a known field', suggest(key, known) ?? otherwise);
  }

  addRepeatedKey(path: string): void {
    this.add(path, 'is given twice, in different spellings', 'Give it once.');
  }

  /** For a field that names a resource. */
  addMissing(path: string, kind: string, name: string, known: () => readonly string[]): void {
    const fix = suggest(name, known()) ?? this.howToCreate(kind);
    this.add(path, `names the ${kind} "${quotable(name)}", which does not exist`, fix);
  }

  /** Runs a connector's own test of the object at `path`. */
  attempt(path: string, test: () => unknown): void {
    if (this.touch(path)) return;
    try {
      test();
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      this.keep(problemUnder(path, error));
    }
  }

  throwIfAny(): void {
    if (this.problems.length > 0) throw new Refusal(this.problems);
  }

  protected howToCreate(kind: string): string {
    return `Create it first, with PUT /v1/${kind}s/{name}.`;
  }

  private touch(path: string): boolean {
    return this.problems.some((problem) => isWithin(problem.path, path));
  }

  private keep(problem: Problem): void {
    const covered = this.problems.some(({ path }) => path !== undefined && isWithin(problem.path, path));
    if (!covered && this.problems.length < MAX_FAULTS) this.problems.push(problem);
  }
}

export function pathTo(parent: string, key: string): string {
  return parent && key ? `${parent}.${key}` : parent || key;
}

/** A connector may name a field from the top of the body, or from the top of its own object. */
export function problemUnder(parent: string, error: unknown): Problem {
  const problem = problemOf(error);
  const path = isWithin(problem.path, parent) ? problem.path : pathTo(parent, problem.path ?? '');
  return path ? { ...problem, path } : problem;
}

/** What may be repeated of a user's text. A connection string put in the wrong field may hold a password. */
export function quotable(text: string): string {
  return /:\/\/|:.*@|password\s*=/i.test(text.slice(0, MAX_QUOTED_LENGTH)) || text.length > MAX_QUOTED_LENGTH
    ? '(not shown)'
    : text;
}

export function suggest(text: string, known: readonly string[]): string | undefined {
  const meant = nearest(text, known);
  return meant === undefined ? undefined : `Did you mean "${meant}"?`;
}

export function listOf(choices: readonly unknown[]): string {
  return choices.length === 1 ? String(choices[0]) : `one of: ${choices.join(', ')}`;
}
