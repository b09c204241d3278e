import type { DryRun } from '@millrace/api-client';
import { describeProblem, findConnector, problemOf, type Topology } from '@millrace/contracts';
import { isDirect } from '@millrace/planner';
import { checkListener, type ListenerToCheck, type TableFindings } from './check-listener';
import { resourceNameOf } from './footprints';
import type { PumpEnvironment } from './runtime-options';

/** What a listener would make and run at its next start. Changes nothing. */
export async function dryRunListener(...args: Parameters<typeof rehearse>): Promise<DryRun> {
  return (await rehearse(...args)).dryRun;
}

/** The `findings` are undefined if the servers refuse or are down. */
export async function rehearse(
  environment: PumpEnvironment,
  toCheck: ListenerToCheck,
  topology: Topology,
): Promise<{ dryRun: DryRun; findings: TableFindings[] | undefined }> {
  const { listener, sourceConnection: connection } = toCheck;
  const { guard } = findConnector(environment.connectors.sources, listener.sourceType);
  const resourceName = resourceNameOf(environment, listener, isDirect(listener, topology));
  const problems = new Set<string>();
  const note = (error: unknown): undefined => void problems.add(describeProblem(problemOf(error)));
  const [source, tables] = await Promise.all([
    guard?.plan({ connection, resourceName }, listener.topic).catch(note),
    checkListener(environment, toCheck).catch(note),
  ]);
  const dryRun = {
    slots: source?.slots ?? [],
    sourceSql: source?.sql ?? [],
    destinationSql: [...new Set(tables?.flatMap(({ apply }) => apply.sql))],
    problem: [...problems].join(' ') || null,
  };
  return { dryRun, findings: tables };
}
