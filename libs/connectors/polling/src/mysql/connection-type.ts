import {
  checkThat,
  failedCheck,
  PASSWORD_SCHEMA,
  type Check,
  type ConnectionAttributes,
  type ConnectionType,
} from '@millrace/contracts';
import { showEndpoint } from '@millrace/postgres-client';
import { TLS_SCHEMA, requireSoundTls } from '@millrace/tls';
import { mysqlDiscovery } from './discovery';
import { mysqlEndpointOf } from './endpoint';
import { requirePrimary, requireProcessPrivilege } from './requirements';
import { MysqlSession } from './session';

const POLLING_NEEDS = [
  { name: 'primary', met: 'The server takes writes, so it is no replica.', require: requirePrimary },
  { name: 'privileges', met: 'The user may see which transactions are open.', require: requireProcessPrivilege },
];

async function check(connection: ConnectionAttributes): Promise<Check[]> {
  let session: MysqlSession | undefined;
  try {
    session = await MysqlSession.open(connection, AbortSignal.timeout(30_000));
    const [[version, user]] = await session.texts('select version(), current_user()');
    const message = `Logged in to ${showEndpoint(session.endpoint)}, version ${version}, as ${user}.`;
    const checks: Check[] = [{ name: 'reachable', status: 'passed', message }];
    for (const { name, met, require } of POLLING_NEEDS) {
      const required = require(session);
      checks.push(await checkThat(name, () => required.then(() => met), 'A lookup does not need this.'));
    }
    return checks;
  } catch (error) {
    return [failedCheck('reachable', error)];
  } finally {
    session?.close();
  }
}

export const mysqlConnection: ConnectionType = {
  type: 'mysql',
  schema: {
    type: 'object',
    properties: {
      url: {
        type: 'string',
        description: 'mysql://user:password@host:3306/database, optionally with ?sslmode=',
        maxLength: 4096,
        examples: ['mysql://app:secret@localhost:3306/shop'],
        'x-secret': 'url',
      },
      password: PASSWORD_SCHEMA,
      tls: TLS_SCHEMA,
    },
    required: ['url'],
    additionalProperties: false,
  },
  validate: (attributes) => requireSoundTls(mysqlEndpointOf(attributes).tlsOptions),
  check,
  discovery: mysqlDiscovery,
  compare: () => Promise.resolve('unrelated'),
};
