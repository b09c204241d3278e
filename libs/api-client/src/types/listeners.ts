import type {
  AutoOffsetReset,
  Constants,
  CopyProgress,
  JsonObject,
  Ordering,
  Problem,
  Route,
} from '@millrace/contracts';

export type ListenerBody = {
  readonly eventConnectorType: string;
  /** `{connection: NAME}`, or a connection's own attributes. */
  readonly connectionAttributes: JsonObject;
  readonly topic: JsonObject;
  readonly dataSyncConfig: string;
  readonly constants?: Constants;
  readonly assignedTopic?: string;
  readonly ordering?: Ordering;
  readonly status?: 'Enabled' | 'Disabled';
  readonly active?: boolean;
  readonly autoOffsetReset?: AutoOffsetReset;
  readonly route?: Route;
  readonly heartbeat?: { readonly intervalMs?: number; readonly topicName?: string; readonly connection?: string };
};

export type ListenerState = 'Starting' | 'Running' | 'Failed' | 'Disabled';

/** A listener's way, for an overview. */
export type Flow = {
  readonly source: {
    readonly type: string;
    /** Null if its attributes are inline. */
    readonly connection: string | null;
    /** What it reads, in a few words: `public.orders`, or `public.orders and 2 more`. */
    readonly label: string;
  };
  /** A topic's name, or `default`. Null on the direct route. */
  readonly topic: string | null;
  readonly destination: {
    readonly type: string;
    readonly connection: string | null;
    /** The table, schema, path or prefix that the sync names. Null if it names none. */
    readonly label: string | null;
  };
  /** Whether its sync is. */
  readonly paused: boolean;
};

export type ListenerStatus = {
  readonly id: string;
  readonly generation: number;
  readonly replaysFrom: string | null;
  readonly flow: Flow;
  readonly state: ListenerState;
  /** It is disabled, and a write may still be under way. */
  readonly stopping: boolean;
  /** What is wrong and how to mend it, or what it waits for. */
  readonly message: string | null;
  readonly code: string | null;
  /** The error in `message`, with its cause and its fix apart. */
  readonly problem: Problem | null;
  readonly warnings: readonly string[];
  readonly copy: CopyProgress | null;
  /** Rows written so far. */
  readonly changes: number;
  readonly pendingChanges: number;
  /** Of the latest write, however long ago that was. */
  readonly lagMs: number | null;
  /** How far the destination is behind now: 0 while idle, and growing while it is stuck or stopped. */
  readonly behindMs: number;
  readonly lanes: {
    readonly topic: string | null;
    readonly ordering: Ordering;
    readonly why: string;
    readonly partitions: readonly number[];
    readonly cutting: boolean;
  } | null;
  readonly lastHeartbeatAt: string | null;
  readonly retainedWalBytes: number | null;
  readonly resumableUntil: string | null;
  readonly subscriptionExpiresOn: string | null;
  readonly lastGap: { readonly code: string; readonly message: string; readonly at: string } | null;
  readonly deadLetters: number;
};

/** What a listener would make and run at its next start. */
export type DryRun = {
  readonly slots: readonly string[];
  readonly sourceSql: readonly string[];
  readonly destinationSql: readonly string[];
  /** Why the lists may lack something. */
  readonly problem: string | null;
};

export type Listener = { readonly name: string; readonly dryRun?: DryRun } & ListenerBody &
  Required<Pick<ListenerBody, 'status' | 'active' | 'route'>> &
  ListenerStatus;

export type TableColumn = { readonly name: string; readonly type: string };

export type ExplainedTable = {
  /** The source's. */
  readonly table: string;
  readonly filter: { readonly kind: 'none' | 'set' | 'event'; readonly why: string };
  readonly lookup?: object;
  readonly apply: { readonly strategy: string; readonly why: string };
  /** As the destination gets them. */
  readonly columns: readonly TableColumn[];
  readonly key: readonly string[];
};

export type Explanation = {
  readonly route: { readonly route: Route; readonly why: string };
  readonly topic: { readonly topic: string | null; readonly why: string };
  readonly ordering: { readonly ordering: Ordering; readonly why: string };
  /** Null while the servers refuse or are down, and `problem` then says why. */
  readonly tables: readonly ExplainedTable[] | null;
  readonly notes: readonly string[];
  readonly problem: string | null;
};
