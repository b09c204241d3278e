import { expect, test } from '@jest/globals';
import { textOfPage } from '@millrace/testing';

const UNITS = { KiB: 1024, MiB: 1024 ** 2, GiB: 1024 ** 3, GB: 1024 ** 3, s: 1000, minutes: 60_000 };

/** The start of a row of the page, and the constants that its figures stand for. */
const LIMITS = {
  "A request's body": ['admin-api/src/http/json-body', 'MAX_BODY_BYTES'],
  'Faults in one answer': ['admin-api/src/input/faults', 'MAX_FAULTS'],
  'Keys in a backfill': ['admin-api/src/input/action-bodies', 'MAX_ITEMS'],
  "A listener's jobs": ['config-store/src/job-admin', 'MAX_JOBS_PER_LISTENER'],
  'A `secretRef` file': ['config-store/src/secret-files', 'MAX_SECRET_BYTES'],
  'A certificate': ['tls/src/tls-options', 'MAX_PEM_BYTES'],
  'A live check': ['admin-api/src/rules/findings', 'SILENCE_MS', 'DEADLINE_MS'],
  'Signing a browser in': ['config-store/src/sign-ins', 'MAX_KEPT'],
  'Listeners that are tailed': ['config-store/src/tails', 'MAX_WATCHED'],
  'A preview': ['runtime/src/preview', 'MAX_TABLES', 'MAX_SCANNED', 'MAX_SHOWN'],
  'Files to apply': ['config-file/src/load-sources', 'MAX_FILES', 'MAX_FOLDER_DEPTH'],
  'Entries in a config': ['admin-api/src/config/config-request', 'MAX_ENTRIES'],
  'Faults in a config': ['config-file/src/config-files', 'MAX_FAULTS'],
  'Tables of a listener': ['connectors/postgres/src/source/topic-schema', 'MAX_TABLES'],
  Columns: ['contracts/src/shaping', 'MAX_COLUMNS'],
  '`constants`': ['admin-api/src/input/shaping-input', 'MAX_CONSTANTS'],
  'A change in': ['postgres-client/src/message-splitter', 'MAX_MESSAGE_BYTES'],
  'A transaction': ['contracts/src/stream', 'BATCH_BYTES'],
  'Dead letters in a row': ['pipeline/src/dead-letter-run', 'MAX_IN_A_ROW'],
  '[Retained WAL]': ['runtime/src/retained-log', 'PLAIN_MIRROR_LIMIT_BYTES'],
  'A JSON message': ['json-columns/src/json-text', 'MAX_DOCUMENT_BYTES', 'MAX_DEPTH'],
  'A Kafka batch': ['kafka/src/codecs', 'MAX_BATCH_BYTES'],
  'A Kafka record': ['connectors/kafka/src/destination/outgoing', 'MAX_RECORD_BYTES'],
  'A part of a polling query': ['connectors/polling/src/mysql/session', 'DEADLINE_MS'],
  "A connector app's call": ['connector-kit/src/in-time', 'CHECK_DEADLINE_MS'],
  Length: ['filter-language/src/syntax/parser', 'MAX_LENGTH'],
  Nesting: ['filter-language/src/syntax/grammar', 'MAX_NESTING'],
  'A pattern': ['filter-language/src/values/like', 'MAX_PATTERN_LENGTH'],
  'Calculated text': ['filter-language/src/values/text', 'MAX_TEXT_LENGTH'],
  Numbers: ['filter-language/src/values/numeric', 'MAX_WHOLE_DIGITS', 'MAX_SCALE'],
  "A lookup's answer": ['contracts/src/lookup', 'MAX_LOOKUP_RECORDS', 'MAX_LOOKUP_BYTES'],
  Redirects: ['http-client/src/http-client', 'MAX_REDIRECTS'],
};

const rows = textOfPage('docs/limits.md').split('\n');

test.each(Object.entries(LIMITS))('the manual gives the limit that the code has: %s', (what, [file, ...names]) => {
  const row = rows.find((line) => line.startsWith(`| ${what}`));
  const figures = [...row.matchAll(/(\d[\d,]*)(?: (\w+))?/g)].map(
    ([, digits, unit]) => Number(digits.replaceAll(',', '')) * (UNITS[unit] ?? 1),
  );
  const valueOf = (name) => eval(new RegExp(`const ${name} = ([\\d_ *]+);`).exec(textOfPage(`libs/${file}.ts`))[1]);
  expect(figures).toEqual(expect.arrayContaining(names.map(valueOf)));
});
