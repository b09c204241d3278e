import { WithVariables } from '@millrace/config-file';
import type { Body } from '../draft';
import { readSelection, topicOf } from './selection';
import type { Settings } from './settings';
import { readCommon, type Source } from './source';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

/** `hostname`, `port`, `user` and `database` are ready for a URL. */
export function postgresUrl(parts: Record<string, string | undefined>): WithVariables {
  const { hostname = '', port = '5432', user = '', database = '', sslmode } = parts;
  return new WithVariables(`postgres://${user}@${hostname}:${port}/${database}${sslmode ? `?sslmode=${sslmode}` : ''}`);
}

function readSlot(settings: Settings, adopt: boolean): Body {
  const name = settings.text('publication.name') ?? 'dbz_publication';
  // A publication of the user's own may leave out rows and columns.
  const isUsers = settings.take('publication.autocreate.mode')?.toLowerCase() === 'disabled';
  const publication = isUsers || adopt ? { name, manage: false } : undefined;
  const isPgoutput = settings.take('plugin.name')?.toLowerCase() === 'pgoutput';
  if (adopt && isPgoutput) return { slot: { name: settings.text('slot.name') ?? 'debezium', adopt }, publication };
  if (adopt) settings.omit('blocking', 'plugin.name', 'Only a pgoutput slot can be adopted. Import without --adopt.');
  else
    settings.omit('differs', 'slot.name', 'Millrace starts anew, with its own slot. To take this over, add --adopt.');
  if (!publication && settings.has('publication.name')) {
    const advice = 'Millrace makes its own. If this one leaves out rows or columns, have the listener do so.';
    settings.omit('differs', 'publication.name', advice);
  }
  return { publication };
}

function readConnection(settings: Settings, adopt: boolean): Body {
  for (const key of ['hostname', 'user', 'dbname']) settings.required(`database.${key}`);
  const part = (key: string): string | undefined => settings.text(`database.${key}`, encodeURIComponent)?.text;
  const sslmode = settings.choice('database.sslmode', Object.fromEntries(SSL_MODES.map((mode) => [mode, mode])));
  if (sslmode === 'require')
    settings.omit('differs', 'database.sslmode', "Here, require also checks the server's certificate: give tls.ca.");
  const pem = (key: string): WithVariables | undefined =>
    settings.take(key) === undefined
      ? undefined
      : settings.draft.variable(`${settings.name} ${key.slice(9)}`, `The file in ${key} of ${settings.name}, as PEM`);
  const tls = {
    ca: pem('database.sslrootcert'),
    cert: pem('database.sslcert'),
    key: pem('database.sslkey'),
    passphrase: settings.secret('database.sslpassword'),
  };
  return {
    type: 'postgres',
    url: postgresUrl({
      hostname: settings.text('database.hostname')?.text,
      port: part('port'),
      user: part('user'),
      database: part('dbname'),
      sslmode,
    }),
    password: settings.secret('database.password'),
    tls: Object.values(tls).some(Boolean) ? tls : undefined,
    ...readSlot(settings, adopt),
  };
}

export function readPostgresSource(settings: Settings, adopt: boolean): Source {
  const { autoOffsetReset, ...common } = readCommon(settings);
  const connection = settings.draft.add('connections', settings.name, readConnection(settings, adopt));
  return {
    ...common,
    selection: readSelection(settings),
    takesMany: true,
    listenerOf: (selection) => ({
      eventConnectorType: 'postgres-cdc',
      connectionAttributes: { connection },
      topic: topicOf(selection),
      autoOffsetReset,
    }),
  };
}
