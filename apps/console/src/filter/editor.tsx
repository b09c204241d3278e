import { acceptCompletion, autocompletion } from '@codemirror/autocomplete';
import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment, Transaction } from '@codemirror/state';
import { EditorView, keymap, placeholder as showPlaceholder } from '@codemirror/view';
import type { FilterCheck, TableColumn } from '@millrace/api-client';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { api } from '../api/client';
import { useRead } from '../api/queries';
import { colouring, completing } from './language';
import { THEME } from './theme';

interface Props {
  readonly label: string;
  readonly placeholder: string;
  readonly columns: readonly TableColumn[];
  readonly value: string;
  readonly onChange: (text: string) => void;
  /** Of `value` as it is now. */
  readonly mark: FilterCheck['error'];
  /** All that is said below it. An id cannot be referred to from inside a shadow root. */
  readonly description: string;
  readonly isInvalid: boolean;
}

const words = new Compartment();
const language = new Compartment();

/** Marks a value that is only being shown: it cannot be undone, and its line ends are not reported as changed. */
const GIVEN = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
const isEdit = (change: Transaction): boolean => change.docChanged && !change.annotation(Transaction.remote);

/** Typing over coloured text itself, Chrome would keep the colour in a style attribute, which the policy refuses. */
const REPLACE_SELECTION = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data ?? ''), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

/** In a shadow root CodeMirror builds its styles as objects, which the Content-Security-Policy allows. */
export default function Editor(props: Props): ReactNode {
  const { label, placeholder, columns, value, mark, description, isInvalid } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const { data: vocabulary } = useRead(['vocabulary'], (options) => api.filterVocabulary(options));
  const onEdit = useEffectEvent((text: string) => text !== value && props.onChange(text));

  useLayoutEffect(() => {
    if (!host.current) return;
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open', delegatesFocus: true });
    const extensions = [
      [THEME, REPLACE_SELECTION, EditorView.lineWrapping, history(), words.of([]), language.of([])],
      // Tab moves on, as in any field, unless a list of completions is open.
      keymap.of([{ key: 'Tab', run: acceptCompletion }, ...standardKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some(isEdit)) onEdit(state.doc.toString());
      }),
    ];
    const created = new EditorView({ root, parent: root, extensions });
    view.current = created;
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    const { state } = view.current as EditorView;
    if (state.doc.eq(state.toText(value))) return;
    view.current?.dispatch({ changes: { from: 0, to: state.doc.length, insert: value }, annotations: GIVEN });
  }, [value]);

  useLayoutEffect(() => {
    const attributes = { 'aria-label': label, 'aria-description': description, 'aria-invalid': `${isInvalid}` };
    const extensions = [EditorView.contentAttributes.of(attributes), showPlaceholder(placeholder)];
    view.current?.dispatch({ effects: words.reconfigure(extensions) });
  }, [label, description, isInvalid, placeholder]);

  useEffect(() => {
    if (!vocabulary) return;
    const override = [completing(vocabulary, columns)];
    const completion = autocompletion({ override, icons: false, maxRenderedOptions: 8, interactionDelay: 0 });
    view.current?.dispatch({ effects: language.reconfigure([colouring(vocabulary), completion]) });
  }, [vocabulary, columns]);

  useEffect(() => {
    const { state } = view.current as EditorView;
    const [from, to] = [mark?.start ?? 0, mark?.end ?? 0].map((offset) => Math.min(offset, state.doc.length));
    view.current?.dispatch(setDiagnostics(state, mark ? [{ from, to, severity: 'error', message: mark.message }] : []));
  }, [mark]);

  return <div ref={host} className="control expression" data-invalid={isInvalid || undefined} />;
}
