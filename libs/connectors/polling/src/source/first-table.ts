import { MillraceError, type TableName } from '@millrace/contracts';
import { nameOf, tokensOf, type Token } from '../sql-text';
import type { PollingTopic } from './topic';

/** Names as any of the databases quotes them. */
const ANY_SYNTAX = {
  strings: "'[^']*'",
  quotedNames: '"(?:[^"]|"")*"|`(?:[^`]|``)*`',
  lineComments: String.raw`--[^\n]*`,
  quoteName: String,
};

const partOf = (token: Token | undefined): string | undefined =>
  token?.kind === 'word' ? token.text.toLowerCase() : token && nameOf(token);

/** The first table that the rows' own clause names, and whether it names nothing else. */
export function firstTableOf({
  cursorConfiguration,
  returnDataConfiguration,
}: PollingTopic): TableName & { isAlone: boolean } {
  const clause = returnDataConfiguration?.joinClause ?? cursorConfiguration.fromClause;
  const tokens = tokensOf(clause, ANY_SYNTAX).filter(({ kind }) => kind !== 'space');
  const isKeyword = (word: string) => (token: Token) => token.text.toLowerCase() === word;
  const inner = tokens.slice(tokens[0]?.text === '(' ? tokens.findIndex(isKeyword('from')) + 1 : 0);
  const named = inner.slice(inner.findIndex((token) => partOf(token) && !isKeyword('only')(token)));
  const isQualified = named[1]?.text === '.';
  const [schema, name] = isQualified ? [partOf(named[0]), partOf(named[2])] : ['public', partOf(named[0])];
  if (schema && name) {
    const isAlone = !returnDataConfiguration && tokens.every((token) => !/^([(,]|(straight_)?join)$/i.test(token.text));
    return { schema, name, isAlone };
  }
  const path = `topic.${returnDataConfiguration ? 'returnDataConfiguration.joinClause' : 'cursorConfiguration.fromClause'}`;
  throw new MillraceError('INVALID_CONFIG', `${path} names no table.`, { path, fix: 'Begin it with the name of one.' });
}
