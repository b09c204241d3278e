import { AS_DESTINATION, checkThat, problemOf, type Check, type ConnectionAttributes } from '@millrace/contracts';
import { Session, showEndpoint } from '@millrace/postgres-client';
import { readServer, requireReplicationLogin, sourceRequirements, type Server } from './server';

function cautions(server: Server): Check[] {
  const caution = (name: string, applies: boolean, message: string, fix: string): Check[] =>
    applies ? [{ name, status: 'warning', message, fix }] : [];
  return [
    ...caution(
      'slots',
      server.freeSlots === 0,
      'Every replication slot is taken, so no new one can be made.',
      server.hosting.slotsFix,
    ),
    ...caution(
      'max_slot_wal_keep_size',
      server.keepsUnlimitedWal,
      "A slot that is not read can fill this server's disk with WAL.",
      server.hosting.walLimitFix,
    ),
    ...caution(
      'synchronous_standby_names',
      server.anyStandbyIsSynchronous,
      "With * in this setting, Millrace can count as a synchronous standby, and the application's commits wait for it.",
      'Name the standbys instead.',
    ),
  ];
}

/** Polling only reads tables, so of all these it needs no more than a primary. */
function forPolling(check: Check): Check {
  return check.status === 'failed' && check.name !== 'version' ? { ...check, status: 'warning' } : check;
}

export async function checkConnection(
  connection: ConnectionAttributes,
  sourceTypes: readonly string[] = [],
): Promise<Check[]> {
  let server: Server;
  let place: string;
  try {
    [server, place] = await Session.with(
      connection,
      { fresh: true },
      async (session) => [await readServer(session), showEndpoint(session.endpoint)] as const,
    );
  } catch (error) {
    const { code, message, fix } = problemOf(error);
    return [{ name: code === 'POOLER_UNSUITABLE' ? 'pooler' : 'reachable', status: 'failed', message, fix }];
  }

  const sourceOnly = 'A destination does not need this, nor does polling.';
  const checks: Check[] = [
    { name: 'reachable', status: 'passed', message: `Logged in to ${place} as ${server.role}.` },
  ];
  if (server.isPooled) checks.push({ name: 'pooler', status: 'passed', message: 'The pooler keeps sessions apart.' });
  const isDestination = sourceTypes.includes(AS_DESTINATION);
  for (const { name, met, require, forDestination } of sourceRequirements(connection)) {
    if (isDestination && !forDestination) continue;
    const probe = (): string => {
      require(server);
      return met;
    };
    checks.push(await checkThat(name, probe, forDestination ? undefined : sourceOnly));
  }
  if (isDestination) return checks;
  const replicate = (): Promise<string> => requireReplicationLogin(connection).then(() => 'The user may replicate.');
  checks.push(await checkThat('replication', replicate, sourceOnly));
  const isOnlyPolled = sourceTypes.length > 0 && !sourceTypes.includes('postgres-cdc');
  return isOnlyPolled ? checks.map(forPolling) : [...checks, ...cautions(server)];
}
