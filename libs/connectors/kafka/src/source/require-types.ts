import { MillraceError, someOf } from '@millrace/contracts';
import { impliedColumns } from '@millrace/json-columns';
import type { Field } from './learned-columns';
import { indexOfName, namesInUse, type Naming } from './named-columns';

const MAX_LISTED = 50;
/** Debezium counts these in a unit that follows from their precision. Only PostgreSQL's default is known. */
const WITHOUT_PRECISION = /^time(stamp)? without/;

function refuse(names: readonly string[], what: string, fix: string): void {
  if (names.length === 0) return;
  const message = `Its messages have no schemas, and topic.columns gives no ${what} for ${someOf(names, MAX_LISTED)}.`;
  throw new MillraceError('INVALID_CONFIG', message, { path: 'topic.columns', fix });
}

/** Without a schema, Debezium's decimals look like text and its times like integers. Throws INVALID_CONFIG. */
export function requireTypes(
  naming: Naming,
  declared: ReadonlyMap<string, string>,
  row: { readonly fields: readonly Field[]; readonly key: readonly string[]; readonly connector: string },
): void {
  const { topic } = naming;
  const chosen = topic.fields?.length && impliedColumns(topic, [], namesInUse(naming)).map(({ name }) => name);
  const used = row.fields
    .map(({ name }) => name)
    .filter((name) => !chosen || row.key.includes(name) || indexOfName(chosen, name) >= 0);
  refuse(
    used.filter((name) => !declared.has(name) && !topic.debezium?.guessTypes),
    'type',
    'Give their original types there, since a decimal looks like text and a time like an integer. To keep those as Debezium encodes them, set topic.debezium.guessTypes to true.',
  );
  refuse(
    used.filter((name) => row.connector !== 'postgresql' && WITHOUT_PRECISION.test(declared.get(name) ?? '')),
    'precision',
    'Write timestamp(3) or time(3) for what Debezium counts in milliseconds, and (6) for microseconds.',
  );
}
