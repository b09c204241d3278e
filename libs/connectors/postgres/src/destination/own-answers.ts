import type { Row, Witness } from '@millrace/contracts';
import { quoteText, type Script, type Session } from '@millrace/postgres-client';

/** What a sync wrote back to a row, or meant to. */
export interface Answer {
  readonly row: Row;
  /** Kept under an event filter, where the answer may have to follow its row to another key. */
  readonly witness?: Witness;
  /** The answer before it, which the row still has if this one missed it. */
  readonly earlier?: Row;
  /** By the server's clock. Left out until it has committed. */
  readonly atMicros?: number;
}

type Stored = [name: string, row: string, witness: Witness | null, earlier: string | null];

const MAX_REMEMBERED_BYTES = 16 * 1024 * 1024;
const BYTES_PER_ENTRY = 200;
/** A change that committed after an answer has seen it. The margin is for a clock that is set back, and for copied rows. */
const KEPT_MICROS = 300e6;
const PRUNING_MICROS = 10e6;

const microsOf = (time: string): string => `(extract(epoch from ${time}) * 1e6)::bigint`;
const rowIn = (text: string): Row => Buffer.from(text, 'base64');

/**
 * The last answer for each row, which a later change may have been too early to see. Each delivery also stores its own,
 * so that after a restart they do not pass for the application's writes.
 */
export class OwnAnswers {
  private staged = new Map<string, Answer>();
  private recent = new Map<string, Answer>();
  /** `recent` as it was when it last grew too large. */
  private older = new Map<string, Answer>();
  private bytes = 0;
  private prunedAtMicros = 0;

  constructor(
    private readonly session: Session,
    private readonly table: string,
  ) {}

  static async open(session: Session, table: string): Promise<OwnAnswers> {
    await session.query(`create table if not exists ${table} (
      number bigint generated always as identity primary key,
      at bigint not null default ${microsOf('clock_timestamp()')}, answers text not null)`);
    const deliveries = await session.query<{ at: string; answers: string }>(
      `select at::text, answers from (
         select *, sum(octet_length(answers)) over (order by number desc) - octet_length(answers) as later from ${table}) all_kept
       where later < ${2 * MAX_REMEMBERED_BYTES} order by number`,
    );
    const opened = new OwnAnswers(session, table);
    for (const { at, answers } of deliveries) {
      for (const [name, row, witness, earlier] of JSON.parse(answers) as Stored[])
        opened.stage(name, {
          row: rowIn(row),
          witness: witness ?? undefined,
          earlier: earlier ? rowIn(earlier) : undefined,
        });
      opened.keepStaged(Number(at));
    }
    return opened;
  }

  get(name: string): Answer | undefined {
    return this.staged.get(name) ?? this.recent.get(name) ?? this.older.get(name);
  }

  /** Forgets the answers of a delivery that did not commit. */
  begin(): void {
    this.staged = new Map();
  }

  stage(name: string, answer: Answer): void {
    this.staged.set(name, answer);
  }

  /** After the updates, so that a change which any of them missed is older than the time that is stored. */
  store(script: Script, reachedMicros: number): void {
    if (this.staged.size === 0) return;
    const stored = [...this.staged].map(([name, { row, witness, earlier }]): Stored => [
      name,
      row.toString('base64'),
      witness ?? null,
      earlier?.toString('base64') ?? null,
    ]);
    if (Math.abs(reachedMicros - this.prunedAtMicros) > PRUNING_MICROS) {
      script.sql(`delete from ${this.table} where at < ${reachedMicros - KEPT_MICROS};`);
      this.prunedAtMicros = reachedMicros;
    }
    script.sql(`insert into ${this.table} (answers) values (${quoteText(JSON.stringify(stored))});`);
  }

  /** Call it once the delivery has committed. */
  async remember(): Promise<void> {
    const isTimed = [...this.staged.values()].some(({ witness }) => witness);
    const now = isTimed && (await this.session.queryOne<{ at: string }>(`select ${microsOf('now()')}::text as at`));
    this.keepStaged(now ? Number(now.at) : 0);
  }

  private keepStaged(atMicros: number): void {
    if (this.bytes > MAX_REMEMBERED_BYTES)
      [this.older, this.recent, this.bytes] = [this.recent, new Map<string, Answer>(), 0];
    for (const [name, answer] of this.staged) {
      // A copy, since the row may be a view of a far larger buffer.
      this.recent.set(name, { ...answer, row: Buffer.from(answer.row), atMicros });
      this.bytes += answer.row.length + (answer.earlier?.length ?? 0) + BYTES_PER_ENTRY * (answer.witness ? 3 : 1);
    }
    this.begin();
  }
}
