import { ApiError, type ApiFault } from '@millrace/api-client';
import { isWithin } from '@millrace/contracts';
import { createContext, type ReactNode, use, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { ErrorNotice, Notice } from '../ui/notice';
import './forms.css';

interface FormState {
  readonly error: unknown;
  /** Less those of the fields that were edited since. */
  readonly faults: readonly ApiFault[];
  readonly shownAtFields: ReadonlySet<ApiFault>;
  readonly markShown: (faults: readonly ApiFault[]) => void;
  readonly settle: (faults: readonly ApiFault[]) => void;
}

const NONE: ReadonlySet<ApiFault> = new Set();
const ignore = (): void => undefined;
const FormContext = createContext<FormState>({
  error: null,
  faults: [],
  shownAtFields: NONE,
  markShown: ignore,
  settle: ignore,
});

function useGrowingSet(): [ReadonlySet<ApiFault>, (faults: readonly ApiFault[]) => void] {
  const [set, setSet] = useState(NONE);
  const [add] = useState(
    () => (faults: readonly ApiFault[]) =>
      setSet((old) => (faults.every((fault) => old.has(fault)) ? old : new Set([...old, ...faults]))),
  );
  return [set, add];
}

interface FormProps {
  readonly error: unknown;
  /** False for an error that comes unasked, while the user may be typing. */
  readonly takesFocus?: boolean;
  readonly onSubmit: () => void;
  readonly children: ReactNode;
}

/** Shows each fault of `error` at the field that its path names, and puts the focus on the first. */
export function Form({ error, takesFocus = true, onSubmit, children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [shownAtFields, markShown] = useGrowingSet();
  const [settled, settle] = useGrowingSet();
  const state = useMemo(() => {
    const faults = error instanceof ApiError ? error.errors.filter((fault) => !settled.has(fault)) : [];
    return { error, faults, shownAtFields, markShown, settle };
  }, [error, settled, shownAtFields, markShown, settle]);
  useLayoutEffect(() => {
    if (error && takesFocus) form.current?.querySelector<HTMLElement>('[aria-invalid], [data-invalid]')?.focus();
  }, [error, takesFocus]);
  return (
    <form
      ref={form}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <FormContext value={state}>{children}</FormContext>
    </form>
  );
}

/** The API begins with the field's path, where a form has a label. */
function wordFault({ detail, fix, path = '' }: ApiFault, label: string, hint?: string): string {
  const [first] = detail.split(' ');
  const said = `.${path}`.endsWith(`.${first}`) ? label + detail.slice(first.length) : detail;
  return hint && fix.endsWith(hint) ? said : `${said} ${fix}`;
}

interface Place {
  readonly path: string;
  readonly label: string;
  readonly hint?: string;
  /** It has fields inside it, which show their own. */
  readonly isGroup?: boolean;
}

/** What is wrong with a field, and a function to call when it is edited. */
export function useFault({ path, label, hint, isGroup }: Place): [string | undefined, () => void] {
  const { faults, markShown, settle } = use(FormContext);
  const own = useMemo(
    () => faults.filter((fault) => (isGroup ? fault.path === path : isWithin(fault.path, path))),
    [faults, path, isGroup],
  );
  useLayoutEffect(() => {
    if (own.length > 0) markShown(own);
  }, [own, markShown]);
  return [own.map((fault) => wordFault(fault, label, hint)).join(' ') || undefined, () => settle(own)];
}

export function useFaults(): readonly ApiFault[] {
  return use(FormContext).faults;
}

/** The faults that no field has shown. It belongs beside the form's button. */
export function OtherFaults({ actionFor }: { actionFor?: (fault: ApiFault) => ReactNode }): ReactNode {
  const { error, faults, shownAtFields } = use(FormContext);
  if (!(error instanceof ApiError)) return <ErrorNotice error={error} />;
  const others = faults.filter((fault) => !shownAtFields.has(fault));
  if (others.length === 0) return null;
  return (
    <div className="stack tight" role="alert">
      {others.map((fault, index) => (
        <Notice key={index} tone="bad" fix={fault.fix} actions={actionFor?.(fault)}>
          {fault.detail}
        </Notice>
      ))}
    </div>
  );
}
