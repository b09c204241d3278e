import type { CheckReport, Connection, Listener } from '@millrace/api-client';
import type { Check } from '@millrace/contracts';
import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { connect } from '../shell/find-api';
import { MARKS } from '../terminal/notice';
import { table } from '../terminal/table';
import { bold, dim, type Text } from '../terminal/text';
import { pickNamed } from './find';

const AT_ONCE = 8;
const CHECK_MARKS = { passed: MARKS.ok, warning: MARKS.warning, failed: MARKS.error };

function checkLines(checks: readonly Check[]): Text[] {
  const rows = checks.flatMap(({ name, status, message, fix }): Text[][] => [
    [[CHECK_MARKS[status], ' ', name], message],
    ...(fix && status !== 'passed' ? [['', `Fix: ${fix}`]] : []),
  ]);
  return table(rows, { indent: '  ' });
}

/** A database that is only written to needs no logical replication. */
function isOnlyDestination({ name }: Connection, listeners: readonly Listener[]): boolean {
  const uses = (end: 'source' | 'destination'): boolean => listeners.some(({ flow }) => flow[end].connection === name);
  return uses('destination') && !uses('source');
}

export async function check(
  { io, terminal }: Context,
  given: { connections: string[]; for?: string },
): Promise<ExitCode> {
  const client = connect(io);
  const [all, listeners] = await Promise.all([client.connections.all(), client.listeners.all()]);
  const connections = given.connections.length > 0 ? pickNamed('connection', given.connections, all) : all;
  const items: (CheckReport & { name: string; type: string })[] = [];
  for (let at = 0; at < connections.length; at += AT_ONCE) {
    const checking = connections.slice(at, at + AT_ONCE).map(async (connection) => {
      const use = given.for ?? (isOnlyDestination(connection, listeners) ? 'destination' : undefined);
      const { name, type } = connection;
      return { name, type, ...(await client.checkConnection(name, { for: use })) };
    });
    for (const item of await Promise.all(checking)) {
      terminal.print([bold(item.name), dim(` (${item.type})`)], ...checkLines(item.checks), '');
      items.push(item);
    }
  }
  const failed = items.filter(({ ok }) => !ok).map(({ name }) => name);
  terminal.answer({ ok: failed.length === 0, items }, () => [
    failed.length > 0
      ? [MARKS.error, ` Checks failed for ${failed.join(', ')}.`]
      : [MARKS.ok, items.length > 0 ? ' No check failed.' : ' There are no connections yet.'],
  ]);
  return failed.length > 0 ? EXIT.no : EXIT.ok;
}
