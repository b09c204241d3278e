import {
  MillraceError,
  positionOf,
  problemOf,
  type Change,
  type DestinationContext,
  type Row,
} from '@millrace/contracts';
import { quoteTable, quoteText, sqlStateOf, type Script, type Session } from '@millrace/postgres-client';
import { digestOf, fillUnchanged, keyOf, readValue, readValues, rowOf } from '@millrace/values';
import { WRITERS_PREFIX } from '../writers-message';
import type { Binding } from './binding';
import { answersTableOf } from './bookkeeping';
import { guardedUpdate } from './guarded-update';
import { OwnAnswers } from './own-answers';
import type { Step } from './steps';
import { rowRejected } from './write-errors';

/** The rows are the application's, which waits for each until we commit. */
const MAX_ROWS_LOCKED = 500;
/** Far below deadlock_timeout, so that it is we who give way. */
const LOCK_TIMEOUT = '50ms';
const LOCK_NOT_AVAILABLE = '55P03';

/** The last of each row's changes, with any values that it left out taken from those before it. */
function latestOf({ shape }: Binding, changes: readonly Change[]): Map<string, Change> {
  const latest = new Map<string, Change>();
  for (const change of changes) {
    if (!change.after) continue;
    const key = keyOf(change.after, shape.key);
    const earlier = latest.get(key)?.after;
    latest.set(key, earlier ? { ...change, after: fillUnchanged(change.after, earlier) } : change);
  }
  return latest;
}

/** What the names of a table's answers start with. They hold only for the columns that they were written with. */
const prefixOf = ({ table, shape }: Binding): string =>
  digestOf([table, shape.columns.map(({ name }) => name), shape.key]);

/** Writes under the mode `enrich`: updates alone, to a table that is someone else's. */
export class Enrichment {
  private constructor(
    private readonly context: DestinationContext,
    /** Only where it may write to the table that it reads. */
    private readonly answers: OwnAnswers | undefined,
  ) {}

  static async open(session: Session, context: DestinationContext): Promise<Enrichment> {
    const answers = context.inSameDatabase ? await OwnAnswers.open(session, answersTableOf(context.writer)) : undefined;
    return new Enrichment(context, answers);
  }

  /** One transaction answers the changes of one line of writers, so that the others still hear of it. */
  breakIn(changes: readonly Change[]): number | undefined {
    const writers = changes.at(0)?.transaction.writers;
    const at = changes.findIndex(
      ({ transaction }, place) => place >= MAX_ROWS_LOCKED || transaction.writers !== writers,
    );
    return at > 0 ? at : undefined;
  }

  begin(script: Script, changes: readonly Change[]): void {
    this.answers?.begin();
    if (changes.length === 0) return;
    const writers = [changes[0].transaction.writers, this.context.writer.id].filter(Boolean).join(' ');
    script.sql(`select pg_logical_emit_message(true, '${WRITERS_PREFIX}', ${quoteText(writers)}::text);`);
    // A change that stands alone may wait for its row, since it holds no other.
    if (positionOf(changes[0]) !== positionOf(changes[changes.length - 1]))
      script.sql(`set local lock_timeout = '${LOCK_TIMEOUT}';`);
  }

  add(script: Script, { binding, changes }: Step): void {
    const [answers, prefix] = [this.answersFor(binding), prefixOf(binding)];
    for (const [key, { after, witness }] of latestOf(binding, changes)) {
      const [row, earlier] = [after as Row, answers?.get(prefix + key)?.row];
      guardedUpdate(script, binding, row, answers && witness ? { witness, own: earlier } : null);
      answers?.stage(prefix + key, binding.shape.events ? { row, witness, earlier } : { row });
    }
  }

  /** For `seen` signals. An answer that came after its row had left its key is written again, under the new one. */
  follow(script: Script, { binding, changes }: Step): void {
    const [answers, prefix, { key }] = [this.answersFor(binding), prefixOf(binding), binding.shape];
    for (const { before, after, transaction } of changes) {
      if (!answers || !before || !after) continue;
      const left = prefix + keyOf(before, key);
      const answer = answers.get(left);
      if (!answer?.witness || (answer.atMicros ?? Infinity) < transaction.committedAtMicros) continue;
      const { witness, earlier } = answer;
      const row = rowOf(readValues(answer.row).map((value, at) => (key.includes(at) ? readValue(after, at) : value)));
      guardedUpdate(script, binding, row, { witness, own: earlier });
      answers.stage(left, { row: answer.row });
      answers.stage(prefix + keyOf(row, key), { row, witness, earlier });
    }
  }

  end(script: Script, changes: readonly Change[]): void {
    if (changes.length > 0) this.answers?.store(script, changes[0].transaction.committedAtMicros);
  }

  /** Call it once the delivery has committed. */
  async remember(): Promise<void> {
    await this.answers?.remember();
  }

  /** No later change of ours will bring a parent row, so one that is missing is not waited for. */
  judge(error: unknown, classified: unknown): unknown {
    if (sqlStateOf(error) === LOCK_NOT_AVAILABLE)
      return new MillraceError('ROW_LOCKED', 'A row that is to be enriched is locked by another transaction.');
    return problemOf(classified).code === 'PARENT_ROW_MISSING' ? rowRejected(error) : classified;
  }

  private answersFor({ shape, table }: Binding): OwnAnswers | undefined {
    return quoteTable(shape) === table ? this.answers : undefined;
  }
}
