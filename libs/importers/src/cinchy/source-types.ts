export interface SourceType {
  readonly type: string;
  readonly names: readonly string[];
  /** The keys of Topic that the API reads as they are, beside those of every source. */
  readonly topic: readonly string[];
  /** The same of Connection Attributes. */
  readonly attributes: readonly string[];
  readonly secrets: readonly string[];
}

export const SELECTION_KEYS = ['filter', 'fields', 'messageKeyExpression'];

const SALESFORCE = {
  attributes: ['apiVersion', 'grantType', 'instanceAuthUrl'],
  secrets: ['clientId', 'clientSecret', 'username', 'password'],
};
const NOTIFY = ['Fields', 'OperationCreate', 'OperationUpdate', 'OperationDelete', 'OperationUndelete'];

export const SOURCE_TYPES: readonly SourceType[] = [
  { type: 'postgres-cdc', names: ['Cinchy CDC', 'Cinchy Event Broker'], topic: ['table'], attributes: [], secrets: [] },
  {
    type: 'polling',
    names: ['Data Polling', 'Polling Event'],
    topic: ['cursorConfiguration', 'returnDataConfiguration', 'delay'],
    attributes: ['databaseType'],
    secrets: ['connectionString'],
  },
  {
    type: 'kafka',
    names: ['Kafka Topic'],
    topic: ['topicName', 'messageFormat'],
    attributes: [
      ...['bootstrapServers', 'securityProtocol', 'saslMechanism', 'saslUsername'],
      ...['schemaRegistrySettings', 'url', 'basicAuthCredentialsSource'],
    ],
    secrets: ['saslPassword', 'basicAuthUserInfo'],
  },
  {
    type: 'mongodb',
    names: ['MongoDB Event', 'MongoDB Stream'],
    topic: ['database', 'collection', 'changeStreamSettings'],
    attributes: [],
    secrets: ['connectionString'],
  },
  {
    type: 'salesforce-push-topic',
    names: ['Salesforce Push Topic'],
    topic: ['name', 'query', 'apiVersion', ...NOTIFY.map((what) => `notifyFor${what}`)],
    ...SALESFORCE,
  },
  { type: 'salesforce-platform-event', names: ['Salesforce Platform Event'], topic: ['name'], ...SALESFORCE },
];
