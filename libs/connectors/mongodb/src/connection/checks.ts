import { checkThat, failedCheck, problemOf, type Check } from '@millrace/contracts';
import { Client, type MongoAttributes } from './client';
import { hello, oldestInOplog, requireReplicaSet, requireVersion, type Hello } from './server';

const HOUR_SECONDS = 3600;
const AMPLE_OPLOG_HOURS = 24;

interface Privilege {
  readonly resource: { readonly db?: string };
  readonly actions: readonly string[];
}

function forListeners(name: string, passed: string, requirement: () => void): Promise<Check> {
  return checkThat(name, () => (requirement(), passed), 'A lookup does not need this.');
}

async function privileges(client: Client): Promise<Check> {
  const name = 'privileges';
  const { authInfo } = (await client.ask(undefined, (mongo) =>
    mongo.db('admin').command({ connectionStatus: 1, showPrivileges: true }),
  )) as { authInfo: { authenticatedUsers: unknown[]; authenticatedUserPrivileges?: Privilege[] } };
  if (authInfo.authenticatedUsers.length === 0) {
    await client.ask('any database', (mongo) => mongo.db('admin').listCollections({ name: '' }).toArray());
    return { name, status: 'passed', message: 'The server asks for no login.' };
  }
  const databases = (authInfo.authenticatedUserPrivileges ?? [])
    .filter(
      ({ actions }) => actions.includes('anyAction') || (actions.includes('changeStream') && actions.includes('find')),
    )
    .map(({ resource }) => resource.db ?? '');
  if (databases.length > 0) {
    const which = databases.includes('') ? 'every database' : [...new Set(databases)].sort().join(', ');
    return { name, status: 'passed', message: `The user may read and watch ${which}.` };
  }
  const fix = 'Run db.grantRolesToUser("USER", [{role: "read", db: "DATABASE"}]).';
  return { name, status: 'failed', message: 'The user may not read and watch any database.', fix };
}

/** Nothing, unless the user may read the oplog. */
async function oplog(client: Client, { operationTime }: Hello): Promise<Check[]> {
  const oldest = await oldestInOplog(client).catch(() => undefined);
  if (!oldest || !operationTime) return [];
  const hours = (operationTime.t - oldest.t) / HOUR_SECONDS;
  const message = `The oplog reaches back ${hours.toFixed(1)} hours.`;
  if (hours >= AMPLE_OPLOG_HOURS) return [{ name: 'oplog', status: 'passed', message }];
  const fix = `Unless the replica set is new, run db.adminCommand({replSetResizeOplog: 1, minRetentionHours: ${AMPLE_OPLOG_HOURS}}) on each member.`;
  return [{ name: 'oplog', status: 'warning', message: `${message} A longer stop of a listener is a gap.`, fix }];
}

export async function checkConnection(attributes: MongoAttributes): Promise<Check[]> {
  const client = new Client(attributes);
  try {
    await client.connect();
    const server = await hello(client);
    const kind = server.setName ? `It is the replica set ${server.setName}.` : 'It is a sharded cluster.';
    return [
      { name: 'reachable', status: 'passed', message: `Connected to ${client.url.hosts}.` },
      await forListeners('version', 'It is MongoDB 6.0 or later.', () => requireVersion(server)),
      await forListeners('replica set', kind, () => requireReplicaSet(server)),
      await privileges(client).catch((error: unknown) => failedCheck('privileges', error)),
      ...(await oplog(client, server)),
    ];
  } catch (error) {
    return [failedCheck(problemOf(error).code === 'SERVER_UNSUITABLE' ? 'replica set' : 'reachable', error)];
  } finally {
    await client.close();
  }
}
