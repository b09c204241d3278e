import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button, IconButton } from './button';
import { TextField } from './field';
import { ErrorNotice } from './notice';
import { toastError } from './toast';
import './dialog.css';

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly wide?: boolean;
  readonly children: ReactNode;
}

/** Open for as long as it is rendered. The focus starts at its first field, and returns to where it was. */
export function Dialog({ title, onClose, wide, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input:not([type=radio]), input:checked, select, textarea')?.focus();
    return () => dialog?.close();
  }, []);
  return createPortal(
    <dialog
      ref={ref}
      className={wide ? 'dialog wide' : 'dialog'}
      aria-labelledby={titleId}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
      // React carries events up through a portal, to a form of the page.
      onSubmit={(event) => event.stopPropagation()}
    >
      <div className="dialog-title">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" small onClick={onClose} />
      </div>
      <div className="stack">{children}</div>
    </dialog>,
    document.body,
  );
}

interface ConfirmProps extends DialogProps {
  /** The words on the button. */
  readonly action: string;
  readonly danger?: boolean;
  /** A name that must be typed first, for what cannot be undone. */
  readonly typeToConfirm?: string;
  /** The dialog closes when this succeeds, and shows why if it fails. */
  readonly onConfirm: () => Promise<unknown>;
}

/** A question, or a short form. */
export function ConfirmDialog(props: ConfirmProps): ReactNode {
  const { action, danger, typeToConfirm, onConfirm, children, ...dialog } = props;
  const form = useRef<HTMLFormElement>(null);
  const [typed, setTyped] = useState('');
  const { mutate, isPending, error } = useMutation({
    mutationFn: onConfirm,
    onSuccess: () => form.current && dialog.onClose(),
    // The dialog may have been closed meanwhile.
    onError: (error: Error) => form.current ?? toastError(error),
  });
  const isLocked = typeToConfirm !== undefined && typed.trim() !== typeToConfirm;
  return (
    <Dialog {...dialog}>
      <form
        ref={form}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          mutate();
        }}
      >
        {children}
        {typeToConfirm !== undefined && (
          <TextField label={`Type “${typeToConfirm}” to confirm`} value={typed} onChange={setTyped} />
        )}
        <ErrorNotice error={error} />
        <div className="row end">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={isPending} disabled={isLocked}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
