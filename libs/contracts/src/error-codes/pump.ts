import type { ErrorTable } from './entry';

const AFTER_A_GAP = 'With autoOffsetReset Earliest the table is copied again; with Latest what was lost stays lost.';

export const PUMP_CODES = {
  UNEXPECTED: {
    cause: 'An error that Millrace has no code for.',
    action: 'retry',
    fix: 'Millrace tries again. If this persists, report it with the log.',
  },
  LEASE_LOST: {
    cause: 'This process no longer owns the work, as after a freeze.',
    action: 'retry',
    fix: 'Another process has taken over. Nothing needs doing.',
  },
  KAFKA_UNAVAILABLE: {
    cause: 'Kafka does not answer, or turned down the login or a request.',
    action: 'retry',
    fix: 'Check that the brokers of MILLRACE_KAFKA_BROKERS are up and let us in.',
  },
  FRAME_UNREADABLE: {
    cause: "A record in one of Millrace's own topics is damaged, or from a newer release.",
    action: 'operator',
    fix: 'Run the newest release on every app, or reset the listener.',
  },
  STREAM_UNREADABLE: {
    cause: 'The source sent a replication message that cannot be decoded.',
    action: 'retry',
    fix: 'If this persists, report it with the version of PostgreSQL.',
  },

  DATABASE_UNREACHABLE: {
    cause: "The database's server cannot be reached, or the connection broke.",
    action: 'retry',
    fix: 'Check the host and port in the URL, and that the server is up.',
  },
  DATABASE_ERROR: {
    cause: "The database failed a statement, for a reason that is no one row's fault.",
    action: 'retry',
    fix: "Millrace tries again, and loses nothing. See the server's log.",
  },
  DATABASE_MISSING: {
    cause: 'The server has no database of that name.',
    action: 'retry',
    fix: "Correct the database's name in the URL, or create the database.",
  },
  LOGIN_REFUSED: {
    cause: 'The server turned down the login.',
    action: 'retry',
    fix: "Check the connection's user and password, and the server's pg_hba.conf.",
  },
  TLS_FAILED: {
    cause: "The server's certificate is not trusted, or the two sides disagree on TLS.",
    action: 'retry',
    fix: "Give the server's certificate authority as tls.ca, or correct sslmode in the URL.",
  },
  POOLER_UNSUITABLE: {
    cause: 'The URL leads to a pooler that cannot carry this kind of session.',
    action: 'retry',
    fix: 'Connect to the server itself.',
  },
  PRIVILEGE_MISSING: {
    cause: "The connection's user lacks a privilege.",
    action: 'retry',
    fix: "Grant the privilege to the connection's user.",
  },
  SERVER_UNSUITABLE: {
    cause: 'The server is too old, or is of a kind that cannot be used, such as a standby.',
    action: 'retry',
    fix: 'Connect to a primary server of PostgreSQL 14 or later.',
  },
  WAL_LEVEL_NOT_LOGICAL: {
    cause: "The source's wal_level is not logical.",
    action: 'retry',
    fix: 'Run ALTER SYSTEM SET wal_level = logical; and restart the server.',
  },
  SLOTS_EXHAUSTED: {
    cause: 'The source has no replication slot or WAL sender left.',
    action: 'retry',
    fix: 'Raise max_replication_slots and max_wal_senders, and restart the server.',
  },
  SLOT_IN_USE: {
    cause: 'Another session is reading the slot.',
    action: 'retry',
    fix: 'Millrace ends the other session and tries again.',
  },
  SLOT_NOT_OURS: {
    cause: 'The slot that the connection names cannot be used, or adopted.',
    action: 'retry',
    fix: 'Give the connection another slot.name, or none.',
  },
  PUBLICATION_UNSUITABLE: {
    cause: 'A publication that Millrace does not manage is missing, or leaves out what is needed.',
    action: 'retry',
    fix: "Mend the publication, or the connection's publication.name.",
  },

  TABLE_MISSING: {
    cause: 'The source has no such table.',
    action: 'disable',
    fix: 'Correct the name, or create the table, and enable the listener.',
  },
  TABLE_UNSUITABLE: {
    cause: 'The table is of a kind whose changes are not logged, such as a view.',
    action: 'disable',
    fix: 'Listen to an ordinary or a partitioned table that is logged.',
  },
  TABLE_HAS_NO_KEY: {
    cause: "Nothing identifies the table's rows.",
    action: 'disable',
    fix: 'Give the table a primary key, and enable the listener.',
  },
  TABLE_CHANGED: {
    cause: 'The table was altered while a job read it.',
    action: 'refuse',
    fix: 'Try again, now that its definition has changed.',
  },
  OLD_VALUES_NEEDED: {
    cause: 'A filter, key or rule needs old values that the source does not send.',
    action: 'disable',
    fix: "Set the source's table to REPLICA IDENTITY FULL.",
  },
  SYNC_FEEDS_ITSELF: {
    cause: 'The sync would write to a table that its own listener reads.',
    action: 'disable',
    fix: 'Give the sync another connection, table or schema.',
  },
  DESTINATION_MISMATCH: {
    cause: "The destination's table lacks a column or key, or has a type that cannot take the values.",
    action: 'retry',
    fix: "Change the destination's table to fit. Nothing is lost meanwhile.",
  },
  PARENT_ROW_MISSING: {
    cause: 'A foreign key at the destination refuses the change.',
    action: 'retry',
    fix: 'Sync the other table of the foreign key too, or drop the key at the destination.',
  },
  LANES_COLLIDE: {
    cause: 'Changes that are spread by key met a constraint across rows at the destination.',
    action: 'retry',
    fix: "Its changes are spread by key, so the other row may be about to change. If this lasts: set the listener's ordering to total, drop the constraint until lanes.ordering shows total, and add it again.",
  },

  ROW_REJECTED: {
    cause: 'The destination turned down one row, as for a constraint or a value too long.',
    action: 'dead-letter',
    fix: "Correct the row at the source, or loosen the destination's column.",
  },
  VALUES_MISSING: {
    cause: 'A change lacks a value that is needed, and the source no longer has it.',
    action: 'dead-letter',
    fix: "Set the source's table to REPLICA IDENTITY FULL.",
  },
  TOO_MANY_DEAD_LETTERS: {
    cause: 'So many rows were set aside that the fault is unlikely to be theirs.',
    action: 'operator',
    fix: "Read the listener's dead letters, mend what they name, and set active to true.",
  },

  NO_POSITION: {
    cause: 'The listener has no position, and autoOffsetReset is None.',
    action: 'operator',
    fix: 'Set autoOffsetReset to Earliest or Latest, and active to true.',
  },
  SLOT_LOST: {
    cause: 'The replication slot was dropped, invalidated or given up.',
    action: 'reset',
    fix: AFTER_A_GAP,
  },
  HISTORY_CHANGED: {
    cause: 'The source is another server or timeline, or went back in time, as after a restore.',
    action: 'reset',
    fix: AFTER_A_GAP,
  },
  TABLE_UNPUBLISHED: {
    cause: 'The table left the publication or was made anew, so changes were not logged.',
    action: 'reset',
    fix: AFTER_A_GAP,
  },
  FRAMES_LOST: {
    cause: 'Kafka no longer has changes that were not yet delivered.',
    action: 'reset',
    fix: AFTER_A_GAP,
  },
  DESTINATION_BEHIND: {
    cause: 'The destination lacks changes that it had taken, as after a restore.',
    action: 'reset',
    fix: AFTER_A_GAP,
  },
  POSITION_LOST: {
    cause: 'The source no longer has the changes after the saved position.',
    action: 'reset',
    fix: AFTER_A_GAP,
  },
  STORE_RESTORED: {
    cause: "Millrace's store was restored from a backup that is older than the listener's position.",
    action: 'reset',
    fix: AFTER_A_GAP,
  },
  POSITION_FORGOTTEN: {
    cause: 'The listener gave up its position, by a reset or a change of its source or destination.',
    action: 'reset',
    fix: AFTER_A_GAP,
  },
} satisfies ErrorTable;
