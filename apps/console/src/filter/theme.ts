import { EditorView } from '@codemirror/view';

const POPUP = {
  border: '1px solid var(--line-strong)',
  borderRadius: 'var(--radius)',
  background: 'var(--surface)',
  boxShadow: 'var(--shadow)',
  overflow: 'hidden',
};

/** The page's styles do not reach into the editor's shadow root, but its variables do. */
export const THEME = EditorView.theme({
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { maxHeight: '14rem', font: '0.8125rem / 1.6 var(--mono)' },
  '.cm-content': { padding: '0.35rem 0', caretColor: 'var(--text)' },
  '.cm-line': { padding: '0 0.6rem' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.is-keyword': { color: 'var(--accent)' },
  '.is-string': { color: 'var(--good)' },
  '.is-number, .is-parameter': { color: 'var(--warn)' },
  '.is-symbol': { color: 'var(--muted)' },
  '.cm-lintRange-error': {
    background: 'var(--bad-soft)',
    textDecoration: 'underline wavy var(--bad)',
    textDecorationSkipInk: 'none',
    textUnderlineOffset: '0.2em',
  },
  '.cm-lintPoint:after': { borderBottomColor: 'var(--bad)' },
  '.cm-tooltip': POPUP,
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { font: '0.8125rem / 1.6 var(--mono)', maxHeight: 'none' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { display: 'flex', gap: '1.5rem', padding: '0.3rem 0.6rem' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent-soft)', color: 'var(--text)' },
  '.cm-completionMatchedText': { color: 'var(--accent)', textDecoration: 'none' },
  '.cm-completionDetail': { marginLeft: 'auto', color: 'var(--muted)', font: '0.75rem / 1.35 var(--sans)' },
});
