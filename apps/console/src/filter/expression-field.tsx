import type { TableColumn } from '@millrace/api-client';
import { createContext, lazy, type ReactNode, Suspense, use } from 'react';
import { api } from '../api/client';
import { useRead } from '../api/queries';
import { type FieldProps, textOf } from '../forms/schema';
import { useControl } from '../forms/use-control';
import { Field } from '../ui/field';
import { useSettled } from '../ui/use-settled';
import './filter.css';

const Editor = lazy(() => import('./editor'));

export interface Scope {
  readonly columns: readonly TableColumn[];
  /** Whether an expression can name no others, so that any other is an error. */
  readonly isWhole: boolean;
}

/** What the expressions inside it can name. */
export const ExpressionScope = createContext<Scope>({ columns: [], isWhole: false });

const KINDS = {
  set: 'A set filter: the destination holds just the rows that match.',
  event: 'An event filter: only the changes that match are passed on, and nothing is copied.',
};

/** A filter, or any other expression, which the API checks as it is typed. */
export function ExpressionField(props: FieldProps & { tellsKind?: boolean }): ReactNode {
  const { schema, label, tellsKind } = props;
  const [labelling, set] = useControl(props);
  const { columns, isWhole } = use(ExpressionScope);
  const text = textOf(props.value);
  const filter = useSettled(text, 400);
  // Of a value only the syntax is checked, since it need not be true or false.
  const body = { filter, columns: isWhole && schema['x-expression'] === 'condition' ? columns : undefined };
  const { data } = useRead(['check filter', body], (options) => api.checkFilter(body, options), filter.trim() !== '');
  const check = filter === text ? data : undefined;
  const mark = check?.error ?? null;
  const error = mark ? `${mark.message} ${mark.fix}` : (labelling.error ?? '');
  const hint = tellsKind && check?.kind ? KINDS[check.kind] : labelling.hint;
  return (
    <Field label={labelling.label} hint={error ? undefined : hint} error={error}>
      {() => (
        <Suspense fallback={<div className="control" />}>
          <Editor
            {...{ label, columns, mark }}
            placeholder={textOf(schema.examples?.[0])}
            description={error || (hint ?? '')}
            isInvalid={error !== ''}
            value={text}
            onChange={(typed) => set(typed || undefined)}
          />
        </Suspense>
      )}
    </Field>
  );
}
