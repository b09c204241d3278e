import { randomInt } from 'node:crypto';
import type { ConnectionAttributes, ConnectionType, Kinship } from '@millrace/contracts';
import { Session, endpointOf } from '@millrace/postgres-client';
import { requireSoundTls } from '@millrace/tls';
import { postgresDiscovery } from '../source/discovery';
import { requireSoundLogSettings } from '../source/log-settings';
import { checkConnection } from './checks';
import { CONNECTION_SCHEMA } from './schema';

/** A clone shares every identifier with its original, but not a lock that is taken now. */
function compare(first: ConnectionAttributes, second: ConnectionAttributes): Promise<Kinship> {
  const lock = [randomInt(2 ** 47)];
  return Session.with(first, {}, async (holder) => {
    const held = await holder.queryOne<{ role: string }>('select current_user as role, pg_advisory_lock($1)', lock);
    const probe = await Session.with(second, {}, (session) =>
      session.queryOne<{ role: string; free: boolean }>(
        'select current_user as role, pg_try_advisory_xact_lock($1) as free',
        lock,
      ),
    );
    if (probe.free) return 'unrelated';
    return probe.role === held.role ? 'same-login' : 'same-database';
  });
}

export const postgresConnection: ConnectionType = {
  type: 'postgres',
  schema: CONNECTION_SCHEMA,
  validate: (attributes) => {
    requireSoundTls(endpointOf(attributes).tlsOptions);
    requireSoundLogSettings(attributes);
  },
  check: checkConnection,
  discovery: postgresDiscovery,
  compare,
};
