import {
  DEFAULT_HEARTBEAT_INTERVAL_MS,
  ROW_OPS,
  type AutoOffsetReset,
  type Json,
  type JsonObject,
  type ListenerConfig,
  type Ordering,
  type Role,
  ROLES,
  type Route,
  type RowOp,
  type SyncConfig,
  type SyncRules,
  TOPIC_SIZES,
  type TopicSize,
} from '@millrace/contracts';
import { ValidateBy } from 'class-validator';
import { BooleanField, ChoiceField, IntegerField, ObjectField, SchemaField, TextField } from './envelope';
import { CONSTANTS_SCHEMA, RULE_SCHEMAS } from './shaping-input';

const MIN_HEARTBEAT_INTERVAL_MS = 100;
const MAX_HEARTBEAT_INTERVAL_MS = 86_400_000;

const within = (home: string, fields: string[]): [string, string][] => fields.map((field) => [field, home + field]);
const OF_TOPIC = ['filter', 'fields', 'messageKeyExpression', 'tables', 'excludeTables'];
const OF_SYNC = [
  'lookup',
  'mappings',
  'mode',
  'onNew',
  'onChanged',
  'onDropped',
  'onSchemaChange',
  'paused',
  'sweep',
  'triggers',
];

export const HOMES_BEYOND_SYNC = Object.fromEntries([
  ...within('destination.', ['auditTable', 'table', 'schema', 'connection', 'type']),
  ...within("the listener's topic.", OF_TOPIC),
]);

export const HOMES_BEYOND_LISTENER = Object.fromEntries([
  ...within('topic.', ['table', ...OF_TOPIC]),
  ...within('connectionAttributes.', ['connection']),
  ...within("the sync's destination.", ['auditTable']),
  ...within("the sync's ", OF_SYNC),
]);

export class SyncBody {
  @ObjectField('Destination', { required: true })
  destination!: JsonObject;

  @SchemaField({
    type: 'object',
    description: 'Made for each change: a connection, and the fields of its kind of lookup. Its columns can be mapped.',
  })
  lookup?: Json;

  @ChoiceField(
    'mirror (the default): the table follows the source. append: a new row for each change. enrich: only updates mapped columns.',
    ['mirror', 'append', 'enrich'],
  )
  mode?: SyncRules['mode'];

  @SchemaField(RULE_SCHEMAS.key)
  key?: Json;

  @SchemaField(RULE_SCHEMAS.mappings)
  mappings?: Json;

  @ChoiceField('What to do with a row that the destination lacks. Default: insert.', ['insert', 'ignore'])
  onNew?: SyncRules['onNew'];

  @SchemaField(RULE_SCHEMAS.onChanged)
  onChanged?: Json;

  @SchemaField(RULE_SCHEMAS.onDropped)
  onDropped?: Json;

  @ChoiceField('evolve (the default) follows a change of columns that loses no data. pause follows none.', [
    'evolve',
    'pause',
  ])
  onSchemaChange?: SyncRules['onSchemaChange'];

  @BooleanField('Holds deliveries, and loses nothing. Default: false.')
  paused?: boolean;

  @BooleanField('Lets a truncate or sweep delete rows that the listener cannot show to be its own. Default: false.')
  sweep?: boolean;

  @ChoiceField("Whether the destination's triggers run. Default: skip, or fire under enrich.", ['skip', 'fire'])
  triggers?: SyncConfig['triggers'];
}

export class HeartbeatBody {
  @IntegerField(
    `0 for none, or at least ${MIN_HEARTBEAT_INTERVAL_MS}. Default: ${DEFAULT_HEARTBEAT_INTERVAL_MS}.`,
    0,
    MAX_HEARTBEAT_INTERVAL_MS,
  )
  @ValidateBy(
    {
      name: 'offOrSlowEnough',
      validator: { validate: (value: number) => !(value > 0 && value < MIN_HEARTBEAT_INTERVAL_MS) },
    },
    { message: `must be 0, for no heartbeats, or at least ${MIN_HEARTBEAT_INTERVAL_MS}` },
  )
  intervalMs?: number;

  @TextField('A Kafka topic that gets each heartbeat too: the position as its key, and no value.')
  topicName?: string;

  @TextField("The name of a kafka connection, for topicName. Default: the cluster's own brokers.")
  connection?: string;
}

export class ListenerBody {
  @TextField('The type of a source, or one of its aliases.', { required: true })
  eventConnectorType!: string;

  @ObjectField('ConnectionAttributes', { required: true })
  connectionAttributes!: JsonObject;

  @ObjectField('ListenerTopic', { required: true })
  topic!: JsonObject;

  @TextField('The name of a sync.', { required: true })
  dataSyncConfig!: string;

  @ChoiceField('Left out, it stays as it is. A new listener is Disabled.', ['Enabled', 'Disabled'])
  status?: ListenerConfig['status'];

  @BooleanField('False while it waits for an operator. Left out, it stays as it is. A new listener is active.')
  active?: boolean;

  @ChoiceField('Where to start with no valid position. A mirror defaults to Earliest.', ['Earliest', 'Latest', 'None'])
  autoOffsetReset?: AutoOffsetReset;

  @ChoiceField('Default: cluster. Standalone runs every listener direct, which is its default.', ['cluster', 'direct'])
  route?: Route;

  @TextField('The name of a user-defined topic. Left out, or "default": the default topic.')
  assignedTopic?: string;

  @ChoiceField("total: commit order. key: each row's order. Left out, it follows from the topic and the destination.", [
    'total',
    'key',
  ])
  ordering?: Ordering;

  @ObjectField('HeartbeatBody')
  heartbeat?: JsonObject;

  @SchemaField(CONSTANTS_SCHEMA)
  constants?: JsonObject;
}

export class TopicBody {
  @ChoiceField('1, 2, 4 or 8 partitions.', Object.keys(TOPIC_SIZES), { required: true })
  size!: TopicSize;
}

export class TokenBody {
  @ChoiceField('viewer reads. operator also manages listeners and syncs. admin manages everything.', ROLES, {
    required: true,
  })
  role!: Role;
}

export class FilterTestBody {
  @TextField('The filter to try.', { required: true })
  filter!: string;

  @ChoiceField('Left out, it follows from which of the rows are given.', ROW_OPS)
  op?: RowOp;

  @ObjectField('SampleRow')
  before?: JsonObject;

  @ObjectField('SampleRow')
  after?: JsonObject;
}
