type Series = Record<string, string | number>;

interface AlertCase {
  /** A number holds for the whole hour. The alert is looked at after 30 minutes. */
  readonly fires: Series;
  readonly alsoFires?: readonly Series[];
  readonly labels?: Record<string, string>;
  readonly summary: string;
  readonly quiet: readonly Series[];
}

const of = (metric: string, more = '') => `millrace_listener_${metric}{listener="orders"${more && `,${more}`}}`;
const state = (name: string) => of('state', `state="${name}"`);
const [unattended, paused, lag, resumable] = ['unattended', 'paused', 'lag_seconds', 'resumable_seconds'].map((name) =>
  of(name),
);
const [wal, limit] = ['', '_limit'].map((part) => `millrace_slot_retained_wal${part}_bytes{connection="shop"}`);
const [problem, gap] = [of('problem', 'code="TABLE_MISSING"'), of('last_gap_timestamp_seconds')];
const [starved, threads, partitions] = ['starved', 'threads', 'partitions'].map(
  (name) => `millrace_topic_${name}{topic="fast"}`,
);
const exported = (pod: string) => `millrace_status_exported{pod="${pod}"}`;
const labels = { listener: 'orders' };
const JUST_NOW = '0+0x28 1+0x31';
const GIB = 1024 ** 3;

export const ALERT_CASES: Record<string, AlertCase> = {
  MillraceListenerFailed: {
    // Two minutes ago another replica of the API took the status over.
    fires: {
      [of('state', 'state="Failed",pod="a"')]: '1+0x27 stale',
      [of('state', 'state="Failed",pod="b"')]: '_x28 1+0x31',
      [unattended]: 0,
    },
    labels,
    summary: 'The listener orders has failed.',
    quiet: [{ [state('Failed')]: JUST_NOW }, { [state('Failed')]: 1, [unattended]: 1 }],
  },
  MillraceListenerDisabledItself: {
    fires: { [state('Disabled')]: 1, [problem]: 1 },
    labels: { ...labels, code: 'TABLE_MISSING' },
    summary: 'The listener orders has disabled itself with TABLE_MISSING.',
    quiet: [{ [state('Disabled')]: 1 }, { [state('Disabled')]: 0, [problem]: 1 }],
  },
  MillraceListenerUnattended: {
    fires: { [unattended]: 1 },
    labels,
    summary: 'No process runs the listener orders.',
    quiet: [{ [unattended]: JUST_NOW }],
  },
  MillraceListenerSlowToStart: {
    fires: { [state('Starting')]: 1, [unattended]: 0, [paused]: 0 },
    labels,
    summary: 'The listener orders has been starting for 15 minutes.',
    quiet: [{ [state('Starting')]: JUST_NOW }, { [state('Starting')]: 1, [unattended]: 0, [paused]: 1 }],
  },
  MillraceListenerLagging: {
    // Its app keeps crashing.
    fires: { [lag]: '0+60x60', [unattended]: '1 0 '.repeat(30).trim(), [state('Disabled')]: 0, [paused]: 0 },
    labels,
    summary: 'The listener orders is 30m 0s behind.',
    quiet: [
      { [lag]: 20, [state('Disabled')]: 0, [paused]: 0 },
      { [lag]: 900, [state('Disabled')]: 0, [paused]: 1 },
      { [lag]: 900, [state('Disabled')]: 1, [paused]: 0 },
      { [lag]: 900, [state('Failed')]: 1 },
      { [lag]: 900, [unattended]: 1 },
    ],
  },
  MillraceGapApproaching: {
    fires: { [resumable]: 7200, [lag]: 500_000 },
    labels,
    summary: 'Within a day, Kafka may delete changes that the listener orders has not read.',
    // The first keeps up, on a topic that keeps changes for two hours.
    quiet: [
      { [resumable]: 7200, [lag]: 0 },
      { [resumable]: 500_000, [lag]: 7200 },
    ],
  },
  MillraceChangesLost: {
    fires: { [gap]: 1500 },
    labels,
    summary: 'The listener orders met a gap in the last hour.',
    quiet: [{ [gap]: -3600 }],
  },
  MillraceDeadLetters: {
    fires: { [of('dead_letters')]: 3 },
    labels,
    summary: 'The listener orders has set 3 rows aside.',
    quiet: [{ [of('dead_letters')]: 0 }],
  },
  MillraceWalRetained: {
    fires: { [wal]: 6 * GIB },
    labels: { connection: 'shop' },
    summary: 'A slot of the connection shop holds 6GiB of WAL.',
    quiet: [{ [wal]: GIB }],
  },
  MillraceSlotNearLimit: {
    fires: { [wal]: 8 * GIB, [limit]: 10 * GIB },
    labels: { connection: 'shop' },
    summary: 'A slot of the connection shop is at 80% of its limit.',
    quiet: [{ [wal]: GIB, [limit]: 10 * GIB }, { [wal]: 8 * GIB }],
  },
  MillraceTopicStarved: {
    fires: { [starved]: 1 },
    labels: { topic: 'fast' },
    summary: 'No worker thread serves the topic fast.',
    quiet: [{ [starved]: 0 }, { [starved]: JUST_NOW }],
  },
  MillraceRegistryUnreachable: {
    fires: { [partitions]: 4 },
    summary: "The API cannot read the workers' registry in Redis.",
    quiet: [{ [partitions]: 4, [threads]: 0 }, { [exported('standalone')]: 1 }],
  },
  MillraceStatusMissing: {
    fires: { [exported('worker')]: 0 },
    alsoFires: [{}, { [exported('api')]: '1+0x9 stale', 'millrace_status_exported{release="another"}': 1 }],
    summary: "Nothing reports the status of Millrace's listeners, so its other alerts cannot fire.",
    quiet: [{ [exported('worker')]: 0, [exported('api')]: 1 }],
  },
};
