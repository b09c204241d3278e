import type { FilterCheck } from '@millrace/api-client';
import { type Expression, InvalidExpression, parseExpression } from '@millrace/filter-language';

export const kindOf = ({ selectsEvents }: Expression): 'set' | 'event' => (selectsEvents ? 'event' : 'set');

/** An error in the filter is an answer, since an editor asks at every keystroke. `compile` gives its kind. */
export function checkFilter(text: string, compile: (expression: Expression) => 'set' | 'event'): FilterCheck {
  try {
    return { kind: compile(parseExpression(text, 'filter')), error: null };
  } catch (error) {
    if (!(error instanceof InvalidExpression)) throw error;
    const { message, fix, span } = error;
    return { kind: null, error: { message, fix, start: span.start, end: span.end } };
  }
}
