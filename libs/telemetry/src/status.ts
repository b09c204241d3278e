import type { ErrorCode } from '@millrace/contracts';
import type { Scrape } from './scrape';

const LISTENER_STATES = ['Starting', 'Running', 'Failed', 'Disabled'] as const;

export interface ListenerReading {
  /** `topic` is empty on the direct route. */
  readonly labels: { readonly listener: string; readonly sync: string; readonly topic: string };
  readonly state: (typeof LISTENER_STATES)[number];
  readonly code: ErrorCode | null;
  readonly paused: boolean;
  readonly unattended: boolean;
  readonly behindMs: number;
  readonly behindBytes: number;
  readonly pendingChanges: number | null;
  readonly resumableMs: number | null;
  readonly retainedWalBytes: number | null;
  readonly deadLetters: number;
  readonly lastGapAtMs: number | null;
}

export interface SlotReading {
  /** `listener` is empty for a slot that listeners share, and `connection` for one that was given inline. */
  readonly labels: { readonly pump: string; readonly connection: string; readonly listener: string };
  readonly retainedBytes: number;
  readonly limitBytes: number | null;
}

export interface TopicReading {
  readonly topic: string;
  readonly partitions: number;
  readonly threads: number | null;
  readonly starved: boolean | null;
}

/** A whole install, as the store and the registry have it. */
export interface InstallReading {
  readonly listeners: readonly ListenerReading[];
  readonly slots: readonly SlotReading[];
  readonly topics: readonly TopicReading[];
}

const seconds = (milliseconds: number | null): number | null => milliseconds && milliseconds / 1000;

export function addStatus(scrape: Scrape, { listeners, slots, topics }: InstallReading): void {
  for (const { labels, code, ...listener } of listeners) {
    scrape.addState('millrace_listener_state', labels, LISTENER_STATES, listener.state);
    if (code) scrape.add('millrace_listener_problem', { ...labels, code }, 1);
    scrape.add('millrace_listener_paused', labels, listener.paused);
    scrape.add('millrace_listener_unattended', labels, listener.unattended);
    scrape.add('millrace_listener_lag_seconds', labels, seconds(listener.behindMs));
    scrape.add('millrace_listener_lag_bytes', labels, listener.behindBytes);
    scrape.add('millrace_listener_pending_changes', labels, listener.pendingChanges);
    scrape.add('millrace_listener_resumable_seconds', labels, seconds(listener.resumableMs));
    scrape.add('millrace_listener_retained_wal_bytes', labels, listener.retainedWalBytes);
    scrape.add('millrace_listener_dead_letters', labels, listener.deadLetters);
    scrape.add('millrace_listener_last_gap_timestamp_seconds', labels, seconds(listener.lastGapAtMs));
  }
  for (const { labels, retainedBytes, limitBytes } of slots) {
    scrape.add('millrace_slot_retained_wal_bytes', labels, retainedBytes);
    scrape.add('millrace_slot_retained_wal_limit_bytes', labels, limitBytes);
  }
  for (const { topic, partitions, threads, starved } of topics) {
    scrape.add('millrace_topic_partitions', { topic }, partitions);
    scrape.add('millrace_topic_threads', { topic }, threads);
    scrape.add('millrace_topic_starved', { topic }, starved);
  }
}
