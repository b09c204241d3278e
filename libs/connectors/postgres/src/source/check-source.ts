import type { ConnectionAttributes, Footprint, JsonObject, ProblemList, SourceTableFacts } from '@millrace/contracts';
import { quoteTable, type Session } from '@millrace/postgres-client';
import { findTables } from '../catalog';
import { readServer, requireReplicationLogin, sourceRequirements } from '../connection/server';
import { findListenerTables, missing } from './listener-tables';
import { Publication } from './publication';
import { admit } from './table-access';
import { factsOf } from './table-facts';
import { requireKeyHolds } from './table-key';
import { Topic, type TableRule } from './topic';

const MAX_ROWS_SCANNED = 1_000_000;

/** One request's checks are given the same object, and a login costs more than the rest of a check. */
const replicating = new WeakSet<ConnectionAttributes>();

/** A misspelt exclusion would let its table through. */
async function absentExclusions(session: Session, topic: JsonObject): Promise<TableRule[]> {
  const { excluded } = Topic.of(topic);
  const found = new Set((excluded.length > 0 ? await findTables(session, excluded) : []).map(quoteTable));
  return excluded
    .map((table, at) => ({ ...table, path: `topic.excludeTables.${at}` }))
    .filter((table) => !found.has(quoteTable(table)));
}

export async function checkSource(
  session: Session,
  footprint: Footprint,
  topic: JsonObject,
  problems: ProblemList,
): Promise<SourceTableFacts[]> {
  const server = await readServer(session);
  for (const { require } of sourceRequirements(footprint.connection)) require(server);
  const found = await findListenerTables(session, topic);
  const admitted = await admit(session, new Publication(session, footprint), found.tables);
  for (const { error, rule } of [...found.refusals, ...admitted.refusals]) {
    if (rule.name !== null || problems.isStrict) problems.add(error);
  }
  const { connection } = footprint;
  if (!replicating.has(connection))
    await problems.attempt(() => requireReplicationLogin(connection).then(() => replicating.add(connection)));
  if (problems.isStrict) {
    for (const { error } of await missing(session, await absentExclusions(session, topic))) problems.add(error);
    // A large table's scan would outlast the request. The pump makes it before it starts.
    for (const table of admitted.tables.filter(({ estimatedRows }) => (estimatedRows ?? 0) <= MAX_ROWS_SCANNED))
      await problems.attempt(() => requireKeyHolds(session, table, table.key, table.rule.path));
  }
  return factsOf(session, admitted.tables);
}
