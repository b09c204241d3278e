import type { DestinationConnector } from '@millrace/contracts';
import { Session } from '@millrace/postgres-client';
import { openMirrorReader } from '../verify/readers';
import { removeBookkeeping } from './bookkeeping';
import { checkDestination } from './check-destination';
import { RestingWriter } from './resting-writer';
import { auditName, configuredName } from './target-name';

const name = (description: string): object => ({ type: 'string', description, maxLength: 300 });

const schema = {
  type: 'object',
  properties: {
    table: name("As in SQL. Default: the source's name. Made when missing."),
    schema: name("In place of table: the source's table name, in this schema."),
    auditTable: name('A table that gets one row for each change. Made when missing.'),
  },
  additionalProperties: false,
};

export const postgresDestination: DestinationConnector = {
  type: 'postgres',
  connectionType: 'postgres',
  schema,
  identify: (destination) => {
    auditName(destination);
    return configuredName(destination);
  },
  keepsAuditTrail: (destination) => auditName(destination) !== undefined,
  check: (connection, sync, tables, origin) =>
    Session.with(connection, { settings: { search_path: 'pg_catalog' } }, (session) =>
      checkDestination(session, sync, tables, origin),
    ),
  open: (context) => RestingWriter.open(context),
  openReader: openMirrorReader,
  remove: (connection, writerId, pumpId) =>
    Session.with(connection, {}, (session) => removeBookkeeping(session, writerId, pumpId)),
};
