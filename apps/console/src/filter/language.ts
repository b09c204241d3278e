import { type Completion, type CompletionSource, snippetCompletion } from '@codemirror/autocomplete';
import type { Extension, Range } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import type { FilterVocabulary, TableColumn } from '@millrace/api-client';
import { bracketed, Fault, type Token, Tokens } from '@millrace/filter-language/lexing';

/** Beyond this a filter is mostly a list of values, and colours would only slow the typing. */
const MAX_COLOURED_TOKENS = 5000;
const WORD_AT_END = /@?[\p{L}\p{M}\p{N}_$]*$/u;

/** The tokens up to the first that cannot be read, and where that one starts. */
function scan(text: string, limit = Infinity): { tokens: Token[]; stuckAt?: number } {
  const [reader, tokens] = [new Tokens(text), [] as Token[]];
  try {
    while (tokens.length < limit && reader.peek().kind !== 'end') tokens.push(reader.take());
    return { tokens };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { tokens, stuckAt: error.span?.start };
  }
}

export function colouring({ keywords }: FilterVocabulary): Extension {
  const roleOf = ({ kind, keyword }: Token, next?: Token): string => {
    if (kind !== 'word') return kind;
    return keywords.includes(keyword) || next?.keyword === '(' || next?.keyword === '.' ? 'keyword' : 'name';
  };
  return EditorView.decorations.compute(['doc'], ({ doc }) => {
    const marks = scan(doc.toString(), MAX_COLOURED_TOKENS).tokens.map((token, index, all): Range<Decoration> =>
      Decoration.mark({ class: `is-${roleOf(token, all[index + 1])}` }).range(token.start, token.end),
    );
    return Decoration.set(marks);
  });
}

function functionCompletion({ name, least, most }: FilterVocabulary['functions'][number]): Completion {
  const count = least === most ? `${least}` : most > 9 ? `${least} or more` : `${least} to ${most}`;
  const detail = most === 0 ? 'function' : `${count} argument${most === 1 ? '' : 's'}`;
  return snippetCompletion(most === 0 ? `${name}()` : `${name}(\${})`, { label: name, detail });
}

export function completing(vocabulary: FilterVocabulary, columns: readonly TableColumn[]): CompletionSource {
  const names = columns.map(({ name, type }) => ({ label: name, apply: bracketed(name), detail: type, boost: 50 }));
  const everything: Completion[] = [
    ...names,
    ...vocabulary.keywords.map((label) => ({ label, apply: `${label} `, boost: 20 })),
    ...['Old.', 'New.'].map((label) => ({ label, detail: `the ${label.slice(0, -1).toLowerCase()} row` })),
    ...vocabulary.functions.map(functionCompletion),
  ];
  const parameters = vocabulary.parameters.map((name) => ({ label: `@${name}` }));

  return ({ state, pos, explicit }) => {
    const before = state.sliceDoc(0, pos);
    const { stuckAt } = scan(before);
    const opener = stuckAt === undefined ? undefined : before[stuckAt];
    if (stuckAt !== undefined && opener === '[') {
      const rest = /^[^[\]\n']*\]/.exec(state.sliceDoc(pos, pos + 64))?.[0] ?? '';
      const closing = (name: Completion): Completion => ({
        ...name,
        apply: (view, _, from) => {
          const insert = bracketed(name.label);
          const changes = { from: from - 1, to: view.state.selection.main.head + rest.length, insert };
          view.dispatch({ changes, selection: { anchor: from - 1 + insert.length }, userEvent: 'input.complete' });
        },
      });
      return { from: stuckAt + 1, options: names.map(closing) };
    }
    // Inside quotes nothing is a name.
    if (opener !== undefined && opener !== '@') return null;
    const word = WORD_AT_END.exec(before.slice(-64))?.[0] ?? '';
    const from = pos - word.length;
    if (word.startsWith('@')) return { from, options: parameters };
    if (/\b(old|new)\.$/i.test(before.slice(Math.max(0, from - 5), from))) return { from, options: names };
    return /^\d/.test(word) || (!word && !explicit) ? null : { from, options: everything };
  };
}
