import { MillraceError, findConnector, type MirrorReader, type SourceReader } from '@millrace/contracts';
import type { JobContext } from '../jobs/job-context';

export type EndsContext = Pick<JobContext, 'environment' | 'listener' | 'sync' | 'signal'>;

export interface Ends {
  readonly source: SourceReader;
  readonly destination: MirrorReader;
}

/** Whether it spoils the work on one table only. An outage ends the work on all. */
export function isTableFault(error: unknown): boolean {
  const codes = [
    'TABLE_CHANGED',
    'TABLE_HAS_NO_KEY',
    'DESTINATION_MISMATCH',
    'PRIVILEGE_MISSING',
    'INVALID_CONFIG',
    'INVALID_EXPRESSION',
  ];
  return error instanceof MillraceError && codes.includes(error.code);
}

export function unsupported(type: string, what: string): MillraceError {
  return new MillraceError('INVALID_CONFIG', `The connector ${type} cannot ${what}.`, {
    fix: 'Use this with a listener from one database to another.',
  });
}

/** Holds one connection to each end while `work` runs. */
export async function withEnds<T>(
  { environment: { connectors, store }, listener, sync, signal }: EndsContext,
  work: (ends: Ends) => Promise<T>,
): Promise<T> {
  const { openReader: openSource } = findConnector(connectors.sources, listener.sourceType);
  const { openReader: openDestination } = findConnector(connectors.destinations, sync.destinationType);
  if (!openSource) throw unsupported(listener.sourceType, 'list its rows');
  if (!openDestination) throw unsupported(sync.destinationType, 'read back what it has written');

  const source = await openSource(
    await store.connectionAttributes(listener.connectionId),
    listener.topic,
    signal,
    sync.rules,
  );
  let destination: MirrorReader | undefined;
  try {
    destination = await openDestination(await store.connectionAttributes(sync.connectionId), sync, signal);
    return await work({ source, destination });
  } finally {
    source.close();
    destination?.close();
  }
}
