import type { References } from '@millrace/config-store';
import { DEFAULT_TOPIC, isAppTopic, type TopicConfig } from '@millrace/contracts';
import { sameIgnoringCase } from '../input/spelling';

export function namesDefaultTopic(name: unknown): boolean {
  return sameIgnoringCase(name, DEFAULT_TOPIC);
}

/** Null for a topic that has been deleted, which lanes and threads outlive for a moment. */
export function topicNameOf(id: string, { topics }: References): string | null {
  return id === DEFAULT_TOPIC || isAppTopic(id) ? id : (topics.get(id)?.name ?? null);
}

/** Stands for the default topic in lists. Its size is never shown: a setting gives its partitions. */
export const DEFAULT_ROW: TopicConfig = { id: DEFAULT_TOPIC, name: DEFAULT_TOPIC, size: 'Large', revision: 0 };
