import { expect, test } from '@jest/globals';
import { showPlace } from '@millrace/config-file';
import { parse } from 'yaml';
import { importFiles } from './index';

const HEADING = [
  'Name',
  'Event Connector Type',
  'Topic',
  'Connection Attributes',
  'Status',
  'Active',
  'Data Sync Config',
  'Auto Offset Reset',
  'Assigned Topic',
  'Message',
];
const TICKETS = {
  tableGuid: '16523e54-4242-4156-835a-0e572e862304',
  fields: [{ column: 'Id' }, { column: 'Ticket Type', alias: 'Kind', deserializeJsonValue: true }],
  filter: 'New.[Status] = \'Ready; "for" Testing\'',
  batchSize: '1000',
};
const ROWS = [
  ['Tickets', 'Cinchy CDC', TICKETS, {}, 'Enabled', 'Yes', 'Ticket Sync', 'Latest', 'fast', 'It failed'],
  [
    'Clicks',
    'Kafka Topic',
    { topicName: '@clickTopic' },
    {
      bootstrapServers: 'k:9092',
      saslUsername: 'u',
      saslPassword: 'hunter2',
      schemaRegistrySettings: { url: 'https://u:hunter2@r', sslKeystorePassword: 'hunter2' },
    },
    'Disabled',
    'No',
    'Click Sync',
  ],
];

const cellOf = (value) =>
  `"${(typeof value === 'string' ? value : JSON.stringify(value, null, 1)).replaceAll('"', '""')}"`;
const csv = (rows, separator = ',') => rows.map((row) => row.map(cellOf).join(separator)).join('\n');
const run = (text) => importFiles([{ file: 'listeners.csv', text }]);

function faultsOf(text) {
  try {
    run(text);
  } catch (error) {
    expect(JSON.stringify(error.faults)).not.toContain('hunter2');
    return error.faults.map(({ place, message }) => `${showPlace(place)}: ${message}`);
  }
  throw new Error('It was imported.');
}

test('each row becomes a listener, with a paused sync and without its secrets', () => {
  const imported = run(csv([HEADING, ...ROWS]));
  const { listeners, syncs, topics } = parse(imported.yaml);
  expect(listeners).toEqual({
    Tickets: {
      eventConnectorType: 'postgres-cdc',
      connectionAttributes: { connection: 'source' },
      topic: {
        table: '${TICKETS_TABLE}',
        fields: [{ column: 'Id' }, { column: 'Ticket Type', alias: 'Kind' }],
        filter: TICKETS.filter,
      },
      dataSyncConfig: 'Ticket Sync',
      assignedTopic: 'fast',
      autoOffsetReset: 'Latest',
      status: 'Enabled',
    },
    Clicks: {
      eventConnectorType: 'kafka',
      connectionAttributes: {
        bootstrapServers: 'k:9092',
        saslUsername: 'u',
        saslPassword: '${CLICKS_SASL_PASSWORD}',
        schemaRegistrySettings: { url: '${CLICKS_URL}' },
      },
      topic: { topicName: '${CLICKTOPIC}' },
      dataSyncConfig: 'Click Sync',
      status: 'Disabled',
      active: false,
    },
  });
  expect([syncs['Ticket Sync'].paused, topics]).toEqual([true, { fast: { size: 'Small' } }]);
  expect(JSON.stringify(imported)).not.toContain('hunter2');
  expect(imported.omissions.map(({ setting }) => setting)).toEqual([
    ...[
      'Topic.tableGuid',
      'Topic.fields.deserializeJsonValue',
      'Topic.batchSize',
      'Topic.filter',
      'Data Sync Config',
      'Assigned Topic',
      'Message',
    ],
    ...['Connection Attributes.sslKeystorePassword', 'Data Sync Config'],
  ]);
});

test.each([
  ['semicolons and CRLF', csv([HEADING, ...ROWS], ';').replaceAll('\n', '\r\n')],
  ['headings in brackets', `${HEADING.map((name) => `[${name}]`).join()}\n${csv(ROWS)}`],
  [
    'rows that are not deleted',
    csv([
      ['Deleted', ...HEADING],
      ['FALSE', ...ROWS[0]],
      ['NULL', ...ROWS[1]],
    ]),
  ],
  ['tabs', csv([HEADING, ...ROWS], '\t')],
  ['a title and empty rows', `sep=,\nListener Config\n\n${csv([HEADING, ROWS[0], ['', ''], ROWS[1]])}\n\n`],
  [
    'other letter case',
    csv([HEADING.map((name) => name.toUpperCase()), ...ROWS])
      .replace('Cinchy CDC', 'cinchy cdc')
      .replace('Enabled', 'ENABLED')
      .replace('filter', 'Filter'),
  ],
])('a table with %s reads the same', (_, text) => {
  expect(run(text).yaml).toBe(run(csv([HEADING, ...ROWS])).yaml);
});

test('a source that Millrace lacks is left out, and an unknown key of a topic must be settled', () => {
  const { listeners, omissions, yaml } = run(
    csv([
      HEADING,
      ['Queue', 'Amazon SQS', {}, { awsSecret: 'hunter2' }, '', '', 's'],
      ['Old', 'Data Polling', {}, { databaseType: 'TSQL' }, '', '', 's'],
      ['Typo', 'Cinchy CDC', { fitler: '1 = 0' }, {}, '', '', 's'],
    ]),
  );
  expect(listeners).toEqual(['Typo']);
  expect(omissions.filter(({ kind }) => kind === 'blocking').map(({ owner }) => owner)).toEqual([
    'Queue',
    'Old',
    'Typo',
  ]);
  expect(parse(yaml).listeners.Typo.settleFirst).toHaveLength(1);
});

test('all faults come at once, each with its line', () => {
  const rows = [
    ['A', 'Cinchy CDC', '{\n"table": "t"}', '{"password": hunter2}', 'On', '', 's'],
    ['A', 'Cinchy CDC', '[]', '{}', '', '', ''],
  ];
  expect(faultsOf(csv([HEADING, ...rows]))).toEqual([
    'listeners.csv:2: Connection Attributes is not valid JSON at column 14 of its line 1.',
    'listeners.csv:2: Status has an unknown value.',
    'listeners.csv:4: The name A is also at listeners.csv:2.',
    'listeners.csv:4: Topic is no JSON object.',
    'listeners.csv:4: Data Sync Config is empty.',
  ]);
  expect(faultsOf('Name,Event Connector Type\na,b')).toEqual([expect.stringMatching(/:1: The heading lacks Topic/)]);
  expect(faultsOf(`${HEADING}\na,b,{"hunter2": 1}`)).toEqual(['listeners.csv:2: A quote is out of place.']);
});
