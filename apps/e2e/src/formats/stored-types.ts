import { readFileSync } from 'node:fs';

/** The types whose values are stored as JSON, by file. A pump's status is left out: every release may add to it. */
const STORED_TYPES = {
  'libs/contracts/src/change.ts': ['Column', 'TableShape', 'Witness'],
  'libs/contracts/src/config.ts': ['ListenerConfig', 'SyncConfig', 'HeartbeatTopic'],
  'libs/contracts/src/copy-request.ts': ['CopyRequest'],
  'libs/contracts/src/errors.ts': ['Problem'],
  'libs/contracts/src/jobs.ts': ['JobOrder'],
  'libs/contracts/src/pump.ts': ['CaptureSpec', 'ListenerPumpSpec'],
  'libs/contracts/src/shaping.ts': ['SyncRules'],
  'libs/contracts/src/stream.ts': ['Mark', 'Checkpoint'],
  'libs/contracts/src/topic.ts': ['WorkerTopic', 'Layout'],
  'libs/config-store/src/catalog.ts': ['SyncSecrets'],
  'libs/kafka-route/src/keyed-writer.ts': ['KeyedState'],
  'libs/kafka-route/src/lane-reader.ts': ['LaneCursor'],
  'libs/connector-kit/src/feed/feed-cursor.ts': ['TableCopy', 'Chores', 'FeedCursor'],
  'libs/connectors/postgres/src/source/log-cursor.ts': ['LogCursor', 'Claim'],
  'libs/connectors/postgres/src/source/ledger.ts': [
    ...['KnownTable', 'Task', 'Ledger', 'Boundary', 'TaskProgress', 'CopyCursor', 'ListenerCursor'],
  ],
  'libs/connectors/postgres/src/source/table-stamp.ts': ['Stamp'],
  'libs/connectors/postgres/src/destination/memory.ts': ['KnownColumn', 'Memory'],
  'libs/connectors/kafka/src/source/kafka-feed.ts': ['KafkaCursor'],
  'libs/connectors/mongodb/src/source/place.ts': ['Place'],
  'libs/connectors/polling/src/source/poller.ts': ['PollCursor'],
  'libs/connectors/polling/src/source/polled-table.ts': ['Place'],
  'apps/salesforce-connector/src/streaming/cursor.ts': ['Cursor'],
  'libs/subscription-registry/src/subscription-table.ts': ['Subscription', 'Demand', 'TableContent'],
  'libs/cdc-runner/src/runner-state.ts': ['KeptLease', 'RunnerState'],
};

/** Their declarations, one to a line, without comments. Prettier's layout says where each ends. */
export function storedTypes() {
  return Object.entries(STORED_TYPES).flatMap(([file, names]) => {
    const source = readFileSync(file, 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '');
    return names.map((name) => {
      const [, declaration] =
        new RegExp(`^(?:export )?((?:type|interface) ${name}\\b.*(?:\\n[ }].*)*)`, 'm').exec(source) ?? [];
      if (!declaration) throw new Error(`${file} does not declare ${name}. Correct the list in stored-types.ts.`);
      return declaration.replaceAll('readonly ', '').replace(/\s+/g, ' ');
    });
  });
}
