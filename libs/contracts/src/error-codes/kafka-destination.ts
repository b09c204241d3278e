import type { ErrorTable } from './entry';

export const KAFKA_DESTINATION_CODES = {
  KAFKA_TOPIC_UNSUITABLE: {
    cause: "The destination's topic is missing, or lacks the partitions that the sync names.",
    action: 'retry',
    fix: "Change the topic or the sync's properties. Nothing is lost meanwhile.",
  },
  RECORD_REJECTED: {
    cause: 'A row cannot become a record that Kafka takes, as when it is too large.',
    action: 'dead-letter',
    fix: 'Correct the row at the source, and replay the dead letter.',
  },
} satisfies ErrorTable;
