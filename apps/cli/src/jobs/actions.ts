import { backfillBody } from '@millrace/api-client';
import { MillraceError } from '@millrace/contracts';
import { findListener } from '../listeners/find';
import type { Context } from '../shell/command';
import type { ExitCode } from '../shell/exit-codes';
import { connect } from '../shell/find-api';
import { follow, type Following } from './follow';

interface OnTables extends Following {
  readonly listener: string;
  readonly table?: string[];
}

export async function backfill(context: Context, given: OnTables & { key?: string[] }): Promise<ExitCode> {
  const body = backfillBody(given.table, given.key);
  const client = connect(context.io);
  const { name } = await findListener(client, given.listener);
  return follow(context, client, await client.backfill(name, body), given);
}

export async function verify(context: Context, given: OnTables & { repair?: true }): Promise<ExitCode> {
  const client = connect(context.io);
  const { name } = await findListener(client, given.listener);
  return follow(context, client, await client.verify(name, { tables: given.table, repair: given.repair }), given);
}

export async function job(
  context: Context,
  given: Following & { id: string; cancel?: true },
): Promise<ExitCode | void> {
  if (/^\.\.?$/.test(given.id)) throw new MillraceError('NOT_FOUND', `There is no job "${given.id}".`);
  const client = connect(context.io);
  if (!given.cancel) return follow(context, client, await client.job(given.id), given);
  const cancelled = await client.cancelJob(given.id);
  context.terminal.answer(cancelled, () => [`Cancelled the ${cancelled.kind}. A copy that had begun still goes on.`]);
}
