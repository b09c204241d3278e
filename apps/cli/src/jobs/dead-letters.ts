import {
  counted,
  formatCount,
  pagesOf,
  type DeadLetter,
  type MillraceClient,
  rowsOfLetter,
  shellWord,
} from '@millrace/api-client';
import { findListener } from '../listeners/find';
import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { connect } from '../shell/find-api';
import { changeLines, opOf } from '../terminal/rows';
import { bold, dim, joined, type Text } from '../terminal/text';
import { follow, type Following } from './follow';

/** The API leaves out the rows that are too large for a page, so pages are small. */
const PAGE = 20;
const MOST_IDS = 10_000;

interface Chosen {
  readonly listener: string;
  readonly ids: string[];
}

function linesOf(letter: DeadLetter): Text[] {
  const { id, savedAt, op, table, code, reason, fix, row } = letter;
  return [
    joined([bold(`id ${id}`), dim(savedAt), opOf(op), table], '  '),
    ['  ', reason ?? 'Only an operator may read the reason and the row.', dim(` [${code}]`)],
    `  Fix: ${fix}`,
    ...(reason !== null && !row ? [dim('    The row is too large to list.')] : changeLines(rowsOfLetter(letter))),
    '',
  ];
}

export async function list({ io, terminal }: Context, given: { listener: string; limit: number }): Promise<void> {
  const client = connect(io);
  const { name, deadLetters } = await findListener(client, given.listener);
  const items: DeadLetter[] = [];
  for await (const page of pagesOf((query) => client.deadLetters(name, query), Math.min(PAGE, given.limit))) {
    items.push(...page.slice(0, given.limit - items.length));
    if (items.length === given.limit) break;
  }
  const total = items.length < given.limit ? items.length : Math.max(deadLetters, items.length);
  const shown =
    total > items.length ? `, of which these are the oldest ${formatCount(items.length)}; --limit shows more` : '';
  terminal.answer({ total, items }, () => [
    ...items.flatMap(linesOf),
    total === 0
      ? `${name} has no dead letters.`
      : `${counted(total, 'dead letter')}${shown}. Mend the cause, and then: millrace dead-letters replay ${shellWord(name)}`,
  ]);
}

export async function replay(context: Context, given: Chosen & Following): Promise<ExitCode> {
  const client = connect(context.io);
  const { name } = await findListener(client, given.listener);
  return follow(
    context,
    client,
    await client.replayDeadLetters(name, given.ids.length > 0 ? given.ids : undefined),
    given,
  );
}

async function idsOf(client: MillraceClient, listener: string): Promise<string[]> {
  const ids: string[] = [];
  for await (const page of pagesOf((query) => client.deadLetters(listener, query)))
    ids.push(...page.map(({ id }) => id));
  return ids;
}

export async function discard({ io, terminal }: Context, given: Chosen & { yes?: true }): Promise<ExitCode> {
  const client = connect(io);
  const { name } = await findListener(client, given.listener);
  // By id, so that a letter which comes while the question stands is not discarded unseen.
  const ids = given.ids.length > 0 ? given.ids : await idsOf(client, name);
  const question = `Discard ${counted(ids.length, 'dead letter')} of ${name}, for good?`;
  const agreed = ids.length === 0 || given.yes || (await terminal.confirm(question));
  let discarded = 0;
  for (let at = 0; agreed && at < ids.length; at += MOST_IDS)
    discarded += (await client.discardDeadLetters(name, ids.slice(at, at + MOST_IDS))).discarded;
  terminal.answer({ discarded }, () => [`Discarded ${counted(discarded, 'dead letter')}.`]);
  return agreed ? EXIT.ok : EXIT.no;
}
