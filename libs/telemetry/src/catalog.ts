/**
 * - `every`: each app.
 * - `pump`: the process that runs the pump.
 * - `writer`: the process that writes to the destination.
 * - `status`: one replica of the API at a time, from the store.
 */
export type Exporter = 'every' | 'pump' | 'writer' | 'status';

export interface MetricDefinition {
  readonly type: 'counter' | 'gauge' | 'histogram';
  readonly exporter: Exporter;
  readonly labels: readonly string[];
  readonly help: string;
}

const PUMP = ['pump', 'kind', 'listener'];
const FLOW = ['listener', 'sync', 'topic'];
const SLOT = ['pump', 'connection', 'listener'];

const status = (labels: readonly string[], help: string): MetricDefinition => {
  return { type: 'gauge', exporter: 'status', labels, help };
};

/** Labels hold names and codes alone: `/metrics` asks for no token. */
export const METRICS = {
  millrace_changes_total: {
    type: 'counter',
    exporter: 'writer',
    labels: FLOW,
    help: 'Rows that this process has sent to the destination, copied and rejected ones included.',
  },
  millrace_latency_seconds: {
    type: 'histogram',
    exporter: 'writer',
    labels: FLOW,
    help: "For each batch, from its oldest change's commit at the source to the end of its write.",
  },
  millrace_listener_state: status([...FLOW, 'state'], '1 for the state that the listener is in, and 0 for the others.'),
  millrace_listener_problem: status([...FLOW, 'code'], '1 while the listener shows this error code.'),
  millrace_listener_paused: status(FLOW, '1 while its sync is paused.'),
  millrace_listener_unattended: status(FLOW, '1 while it should run, and no process runs one of its pumps.'),
  millrace_listener_lag_seconds: status(FLOW, 'How far the destination is behind. 0 while it keeps up or is idle.'),
  millrace_listener_lag_bytes: status(FLOW, 'Roughly how much waits. 0 whenever the lag in seconds is.'),
  millrace_listener_pending_changes: status(FLOW, 'Changes that wait in its worker topic. Cluster route only.'),
  millrace_listener_resumable_seconds: status(
    FLOW,
    'Time left, if it read no more, until Kafka could delete a change that it needs. Cluster route only.',
  ),
  millrace_listener_retained_wal_bytes: status(FLOW, 'WAL held by the slot that it reads, which it may share.'),
  millrace_listener_dead_letters: status(FLOW, 'Rows that were set aside, and are neither replayed nor discarded.'),
  millrace_listener_last_gap_timestamp_seconds: status(FLOW, 'When it last lost changes, if it ever has.'),
  millrace_slot_retained_wal_bytes: status(SLOT, 'WAL that the source keeps for a slot. Each slot counts once.'),
  millrace_slot_retained_wal_limit_bytes: status(SLOT, 'Past this the slot is given up. Absent without a limit.'),
  millrace_topic_partitions: status(['topic'], 'Its partitions. Cluster only.'),
  millrace_topic_threads: status(['topic'], 'Worker threads that serve it. Absent while Redis is down.'),
  millrace_topic_starved: status(['topic'], '1 while it is in use and has no thread. Absent while Redis is down.'),
  millrace_status_exported: {
    type: 'gauge',
    exporter: 'every',
    labels: [],
    help: '1 if this scrape has the status of listeners, slots and topics, and otherwise 0.',
  },
  millrace_pump_changes_total: {
    type: 'counter',
    exporter: 'pump',
    labels: PUMP,
    help: 'Rows that the pump has written, in whichever process. A row counts once at each hop.',
  },
  millrace_pump_state: {
    type: 'gauge',
    exporter: 'pump',
    labels: [...PUMP, 'state'],
    help: '1 for the state that the pump is in, and 0 for the others.',
  },
} as const satisfies Record<string, MetricDefinition>;

export type MetricName = keyof typeof METRICS;

/** In seconds. Each costs one series for every listener. */
export const LATENCY_BUCKETS = [0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300];
