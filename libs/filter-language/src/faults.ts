import { MillraceError } from '@millrace/contracts';
import type { Span } from './syntax/tree';

const MAX_QUOTED_LENGTH = 80;

export interface Source {
  readonly text: string;
  readonly path: string;
}

/** What is wrong with a part of an expression, or with a value. It never quotes a row, as logs may show it. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly fix?: string,
    public span?: Span,
  ) {
    super(message);
  }
}

/** The row lacks a value, which is no fault of the value: nothing may take it for NULL or for false. */
export class MissingValue extends Fault {}

/** Ties a fault to a part of the expression, unless a smaller part is already to blame. */
export function blame(error: unknown, span: Span | undefined): unknown {
  if (error instanceof Fault) error.span ??= span;
  return error;
}

export function blaming<Result>(span: Span | undefined, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw blame(error, span);
  }
}

export function shorten(text: string): string {
  const line = text.slice(0, MAX_QUOTED_LENGTH).replace(/\s*\n\s*/g, ' ');
  return text.length > MAX_QUOTED_LENGTH ? `${line}…` : line;
}

export function excerpt({ text }: Source, { start, end }: Span): string {
  return shorten(text.slice(start, end));
}

function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split('\n');
  const position = `position ${[...lines[lines.length - 1]].length + 1}`;
  return text.includes('\n') ? `line ${lines.length}, ${position}` : position;
}

/** An expression that can never work, and the part of its text that is to blame. */
export class InvalidExpression extends MillraceError {
  constructor(
    message: string,
    details: { path: string; fix?: string },
    readonly span: Span,
  ) {
    super('INVALID_EXPRESSION', message, details);
  }
}

/** Runs a step whose faults mean that the expression can never work. */
export function refusingFaults<Result>(source: Source, stage: 'parsing' | 'compiling', step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const span = error.span ?? { start: 0, end: source.text.length };
    const part = stage === 'compiling' ? `, in ${excerpt(source, span)}` : '';
    const message = `At ${placeOf(source.text, span.start)}${part}: ${error.message}.`;
    throw new InvalidExpression(message, { path: source.path, fix: error.fix }, span);
  }
}

export function failureOnRow(source: Source, error: unknown): unknown {
  if (!(error instanceof Fault)) return error;
  const message = `${error.span ? excerpt(source, error.span) : shorten(source.text)} failed: ${error.message}.`;
  const fix = error instanceof MissingValue ? error.fix : undefined;
  return new MillraceError('EXPRESSION_FAILED', message, { path: source.path, fix });
}
