import { isDeepStrictEqual } from 'node:util';
import {
  MillraceError,
  problemOf,
  someOf,
  type FiledRequest,
  type Problem,
  type SourceContext,
} from '@millrace/contracts';
import { quoteTable, showTable, type Session } from '@millrace/postgres-client';
import { digestOf } from '@millrace/values';
import { exposureIn, hiddenNow } from './hidden-columns';
import type { CopyCursor, KnownTable, Ledger } from './ledger';
import { isKeyless, type SourceTable } from './source-table';
import type { Survey } from './survey';
import { requireKeyHolds } from './table-key';
import { silentChange, stampOf } from './table-stamp';
import { TaskQueue } from './task-queue';
import { Topic } from './topic';

export interface Findings {
  readonly survey: Survey;
  readonly requests: readonly FiledRequest[];
  /** Changes of every table were lost. */
  readonly gap: Problem | null;
  /** Tables of which the log had a shape whose columns cannot all be told apart from today's. */
  readonly blurred: ReadonlySet<string>;
}

const keyOfTable = ({ shape }: SourceTable): KnownTable['key'] =>
  shape.key.map((column) => ({ id: shape.columns[column].id, name: shape.columns[column].name }));

/** Works out the next ledger: which tables join, leave or must be copied again. */
export class LedgerRevision {
  private readonly tables: Record<string, KnownTable> = {};
  private readonly queue: TaskQueue;
  private readonly topic: string;

  constructor(
    private readonly context: SourceContext,
    private readonly earlier: Ledger | null,
    cursor: CopyCursor | null,
    private readonly findings: Findings,
  ) {
    this.queue = new TaskQueue(earlier, cursor);
    const { named, excluded } = Topic.of(context.topic);
    this.topic = digestOf([named.map(({ schema, name }) => [schema, name]), excluded]);
  }

  async run(session: Session): Promise<{ ledger: Ledger; copy: CopyCursor | null }> {
    const { earlier, findings } = this;
    const { tables, memberships } = findings.survey;
    const byName = new Map(Object.values(earlier?.tables ?? {}).map((known) => [quoteTable(known), known]));
    const lost: SourceTable[] = [];
    for (const table of tables.values()) {
      const known = byName.get(quoteTable(table));
      await this.vet(session, table, earlier?.tables[table.id]);
      const isUnbroken =
        known === earlier?.tables[table.id] && [null, memberships.get(table.id)].includes(known?.membership);
      if (!earlier && this.context.adopts) this.admit(table, false, true);
      else if (!earlier || findings.gap || (known && (known.gone || !isUnbroken))) lost.push(table);
      else if (known) await this.follow(session, table, known);
      else this.admit(table, this.context.startPoints.copiesLatecomer(table.shape, earlier.topic === this.topic), true);
    }
    if (lost.length > 0 || findings.gap) await this.begin(lost, byName);
    this.retireOthers();
    for (const { request } of findings.requests) this.take(request);

    const request = findings.requests.at(-1)?.id ?? earlier?.request ?? 0;
    const { tasks, copy } = this.queue.finish(tables, request);
    return {
      ledger: { topic: this.topic, tables: this.tables, guarded: findings.survey.guarded, tasks, request },
      copy,
    };
  }

  private async vet(session: Session, table: SourceTable, known: KnownTable | undefined): Promise<void> {
    const { needs } = this.context;
    if (table.rule.key && !isDeepStrictEqual(known?.key, keyOfTable(table)))
      await requireKeyHolds(session, table, table.key, table.rule.path);
    const exposure =
      known && isDeepStrictEqual(known.version, needs.versionOf(table)) && exposureIn(needs, table.shape, known);
    if (exposure) throw exposure;
  }

  private describe(table: SourceTable, known?: KnownTable): Omit<KnownTable, 'membership' | 'copied' | 'proven'> {
    const { schema, name, rule } = table;
    const version = this.context.needs.versionOf(table);
    return {
      schema,
      name,
      key: keyOfTable(table),
      declaresKey: !!rule.key,
      version,
      stamp: stampOf(table, known?.stamp),
      hidden: hiddenNow(this.context.needs, table.shape, known?.hidden),
    };
  }

  private admit(table: SourceTable, copied: boolean, proven: boolean, known?: KnownTable): void {
    this.tables[table.id] = { ...this.describe(table, known), membership: null, copied, proven };
    if (this.earlier?.tables[table.id]) this.queue.drop(table.id);
    if (copied) this.queue.add({ kind: 'table', tableId: table.id });
  }

  /** For tables without a valid position. */
  private async begin(tables: readonly SourceTable[], byName: ReadonlyMap<string, KnownTable>): Promise<void> {
    const unpublished = new MillraceError(
      'TABLE_UNPUBLISHED',
      `The table ${someOf(tables.map(showTable), 3)} was replaced, or taken out of the publication.`,
    );
    const { copied, gap } = await this.context.startPoints.begin(
      tables.map(({ shape }) => shape),
      this.findings.gap ?? (this.earlier && problemOf(unpublished)),
    );
    const toCopy = new Set(copied);
    for (const table of tables) {
      const known = byName.get(quoteTable(table));
      this.admit(
        table,
        toCopy.has(table.shape),
        gap?.code !== 'HISTORY_CHANGED' && known?.proven !== false,
        this.earlier?.tables[table.id],
      );
    }
  }

  /** A changed filter, mapping or table keeps the position, so that no change is lost, and is copied beside the stream. */
  private async follow(session: Session, table: SourceTable, known: KnownTable): Promise<void> {
    const { id: tableId, shape } = table;
    const { needs } = this.context;
    const next = (this.tables[tableId] = { ...known, ...this.describe(table, known) });
    const keyIds = ({ key }: KnownTable): unknown[] => key.map(({ id }) => id);
    const cause = !isDeepStrictEqual(keyIds(known), keyIds(next))
      ? 'its key changed'
      : this.findings.blurred.has(tableId)
        ? 'its columns changed in a way that cannot be traced'
        : await silentChange(session, table, known.stamp);
    if (needs.outdates(known.version, shape, known.copied) || (cause && known.copied && needs.mirrors(shape)))
      return this.copyAgain(table);
    if (cause && needs.mirrors(shape))
      this.warn(table, `Rows of ${showTable(table)} may be out of date, because ${cause}. A backfill would mend them.`);
    if (next.stamp.shape !== known.stamp.shape) this.queue.add({ kind: 'shape', tableId });
  }

  private copyAgain(table: SourceTable, proven = this.tables[table.id].proven): void {
    this.tables[table.id] = { ...this.tables[table.id], copied: true, proven };
    this.queue.add({ kind: 'table', tableId: table.id });
    this.warn(table, null);
  }

  private warn(table: SourceTable, warning: string | null): void {
    this.context.report({ warnings: { [`outdated ${showTable(table)}`]: warning } });
  }

  /** A table that the topic still covers keeps its changes until the log has no more of them, and its place while it exists. */
  private retireOthers(): void {
    const topic = Topic.of(this.context.topic);
    const names = new Set(Object.values(this.tables).map(quoteTable));
    for (const [tableId, known] of Object.entries(this.earlier?.tables ?? {})) {
      if (tableId in this.tables) continue;
      const awaited = !known.gone || this.queue.has('forget', tableId);
      this.queue.drop(tableId);
      const isKept = awaited || this.findings.survey.refused.has(tableId);
      if (!isKept || this.findings.gap || !topic.ruleFor(known) || names.has(quoteTable(known))) continue;
      this.tables[tableId] = { ...known, gone: true };
      if (awaited) this.queue.add({ kind: 'forget', tableId });
    }
  }

  private take(request: FiledRequest['request']): void {
    if (request.kind === 'catch-up' || request.kind === 'events') return;
    if (request.kind === 'changes') return this.queue.add(request);
    const names = request.kind === 'keys' ? [request.table] : request.tables;
    const wanted = names && new Set(names.map(quoteTable));
    for (const table of this.findings.survey.tables.values()) {
      if (wanted?.has(quoteTable(table)) === false || isKeyless(table)) continue;
      // Whoever asks for a copy has decided about its sweep.
      if (request.kind === 'keys')
        this.queue.add({ kind: 'keys', tableId: table.id, keys: request.keys, only: request.only });
      else if (this.context.needs.takesBackfill(table.shape)) this.copyAgain(table, true);
    }
  }
}
