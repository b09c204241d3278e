import type { ErrorTable } from './entry';

export const DOCUMENT_CODES = {
  DOCUMENT_UNREADABLE: {
    cause: "A document or message does not fit the listener's columns.",
    action: 'dead-letter',
    fix: "Correct it at the source, or change the column's path or type.",
  },
  SCHEMA_REGISTRY_UNAVAILABLE: {
    cause: 'The schema registry does not answer, or refuses the login.',
    action: 'retry',
    fix: "Check the connection's schemaRegistrySettings.url, and that the registry is up. Nothing is lost meanwhile.",
  },
  SCHEMA_REFUSED: {
    cause: "The registry turned down a table's new Avro schema.",
    action: 'retry',
    fix: "Loosen the subject's compatibility in the registry, or undo the change of columns. Nothing is lost meanwhile.",
  },
  KAFKA_TOPIC_MISSING: {
    cause: 'The topic to be read does not exist.',
    action: 'retry',
    fix: 'Correct topic.topicName, or create the topic.',
  },
} satisfies ErrorTable;
