import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type Token, type Tokens } from 'marked';
import { BUILT_APPS } from './built-apps';

export const REPOSITORY = join(BUILT_APPS, '../..');

export interface Block {
  readonly language: string;
  readonly code: string;
  /** The `name=value` pairs after the language. */
  readonly options: Readonly<Record<string, string>>;
}

/** By their paths from the repository's root. */
export function manualPages(): string[] {
  return ['.', 'docs'].flatMap((folder) =>
    readdirSync(join(REPOSITORY, folder))
      .filter((name) => name.endsWith('.md') && name !== 'DEVELOPERS.md')
      .map((name) => join(folder, name)),
  );
}

export const textOfPage = (page: string): string => readFileSync(join(REPOSITORY, page), 'utf8');

/** In reading order, nested ones too. */
export function tokensOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

export function blocksIn(markdown: string): Block[] {
  return tokensOf(markdown)
    .filter((token): token is Tokens.Code => token.type === 'code')
    .map(({ lang = '', text }) => {
      const pairs = [...lang.matchAll(/ ([\w-]+)=(?:"(.*?)"|(\S+))/g)];
      return {
        language: lang.split(' ')[0],
        code: `${text}\n`,
        options: Object.fromEntries(pairs.map(([, name, quoted, bare]) => [name, quoted ?? bare])),
      };
    });
}

/** The fenced blocks of a page, such as `docs/api.md`. */
export const blocksOf = (page: string): Block[] => blocksIn(textOfPage(page));

/** The text of the block that has `id=ID`. */
export function blockOf(page: string, id: string): string {
  const block = blocksOf(page).find(({ options }) => options.id === id);
  if (!block) throw new Error(`${page} has no block with id=${id}.`);
  return block.code;
}
