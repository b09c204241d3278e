import type { Connectors, Logger, PumpSpec, RuntimeStore, Snapshot, Topology } from '@millrace/contracts';
import type { KafkaRoute } from '@millrace/kafka-route';
import type { Host } from '@millrace/planner';
import type { Pace } from '@millrace/pipeline';
import type { Attempt, AttemptStore, Tally } from './attempt';

/** What a pump needs of the thread that it runs in. */
export interface PumpEnvironment {
  readonly store: AttemptStore;
  readonly connectors: Connectors;
  /** Needed by every kind but `direct`. */
  readonly route?: KafkaRoute;
  readonly namespace: string;
  readonly pace?: Pace;
}

export interface RuntimeOptions extends PumpEnvironment, Host {
  readonly store: RuntimeStore;
  readonly topology: Topology;
  /** Where the wait between retries settles. */
  readonly retryCapMs: number;
  readonly logger: Logger;
  /** Which lanes' `deliver` pumps belong here. Left out, the processes that accept the same kinds share the pumps evenly. */
  readonly servesLane?: (topicId: string, partition: number) => boolean;
  /** Called with each reading of the store, before the pumps are matched to it. */
  readonly onSnapshot?: (snapshot: Snapshot) => void;
  /** Told what a pump has written, at most some ten times a second. */
  readonly onTally?: (spec: PumpSpec, tally: Tally) => void;
  /** Told of a pump that will run here, once its lease is free. */
  readonly prepareHost?: (spec: PumpSpec) => void;
  /** Runs an attempt somewhere else, by `runAttempt`. Left out, it runs in this thread. */
  readonly host?: (attempt: Attempt) => Promise<void>;
}
