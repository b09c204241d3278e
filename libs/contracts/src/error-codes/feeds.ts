import type { ErrorTable } from './entry';

export const FEED_CODES = {
  SOURCE_UNAVAILABLE: {
    cause: 'The source does not answer, or failed a read.',
    action: 'retry',
    fix: 'Check that the source is up. Millrace tries again, and loses nothing.',
  },
  CONNECTOR_FAULTY: {
    cause: 'A connector broke its contract, as with a row that does not fit its columns.',
    action: 'operator',
    fix: "Mend the connector's code, and set active to true.",
  },
  NOT_REPLAYED: {
    cause: 'A dead letter cannot be replayed, since the source cannot give its row again.',
    action: 'dead-letter',
    fix: 'If the row is still wanted, send it again at the source. Then discard the dead letter.',
  },
  UNDECODABLE: {
    cause: 'An event of the source cannot be turned into a row.',
    action: 'dead-letter',
    fix: "Correct it at the source, or the listener's topic if that describes it wrongly.",
  },
} satisfies ErrorTable;
