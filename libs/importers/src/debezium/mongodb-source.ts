import { ANY } from './patterns';
import { readNames } from './selection';
import type { Settings } from './settings';
import { readCommon, type Source } from './source';

const COLLECTIONS = 'collection.include.list';

export function readMongoSource(settings: Settings): Source {
  const { autoOffsetReset, ...common } = readCommon(settings);
  settings.required('mongodb.connection.string');
  settings.take('mongodb.connection.string');
  const login = ['mongodb.user', 'mongodb.password', 'mongodb.authsource', 'mongodb.ssl.enabled'];
  const inUrl = login.filter((key) => settings.take(key) !== undefined);
  const meaning = `mongodb.connection.string of ${settings.name}${inUrl.length > 0 ? `, with ${inUrl.join(', ')} in it` : ''}`;
  const url = settings.draft.variable(`${settings.name} url`, meaning);
  const connection = settings.draft.add('connections', settings.name, { type: 'mongodb', url });

  const advice = 'Name each collection: a listener follows one.';
  const names = readNames(settings, [COLLECTIONS], 2, advice);
  if (!names || names.some(([, collection]) => collection === ANY)) settings.omit('blocking', COLLECTIONS, advice);
  return {
    ...common,
    selection: { tables: (names ?? []).filter(([, name]) => name !== ANY).map((name) => ({ name })), excluded: [] },
    takesMany: false,
    listenerOf: ({ tables: [{ name }] }) => ({
      eventConnectorType: 'mongodb',
      connectionAttributes: { connection },
      topic: { database: name[0], collection: name[1] },
      autoOffsetReset,
    }),
  };
}
