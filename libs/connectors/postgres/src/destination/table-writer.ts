import {
  actionOf,
  problemOf,
  type Change,
  type Delivery,
  type Destination,
  type DestinationContext,
  type Mark,
  type Problem,
} from '@millrace/contracts';
import type { Script, Session } from '@millrace/postgres-client';
import type { Method } from './apply-rows';
import { AuditTrail } from './audit-trail';
import { Bindings } from './bindings';
import { takeMark } from './bookkeeping';
import { judgeReference } from './broken-reference';
import { draftDelivery, endsCopy, triggerCheck, type Order } from './delivery-script';
import { Draft } from './draft';
import { Enrichment } from './enrichment';
import { followLabels } from './enum-labels';
import { screenSteps } from './screening';
import { SourceIndexes } from './source-indexes';
import { stepsOf, type Step } from './steps';
import { TableWide } from './table-wide';
import { auditName } from './target-name';
import { WholeTargets } from './whole-targets';
import { classifyWriteError, isConflict, isUnknownLabel } from './write-errors';
import { WriteWatch } from './write-watch';
import { spareConnection, takeConnection } from './writer-connections';
import { LONG_DEADLINE_MS } from './transactions';

/** After a row that was new at the source turned out to exist, so many deliveries go without trusting that. */
const DISTRUSTED_DELIVERIES = 8;
/** If it happens again at the next try, as with a feed of rows that are all known. */
const DISTRUSTED_AGAIN = 64;
/** What to try next when a unique index objects. */
const FALLBACKS: Record<Method, Method | undefined> = {
  trusting: 'merged',
  merged: 'in order',
  'in order': 'reinserted',
  reinserted: undefined,
};

const areAllRows = (steps: readonly Step[]): boolean => steps.every(({ kind }) => kind === 'rows');

/** Writes changes to tables. Each delivery is one transaction, which also moves and checks the mark. */
export class TableWriter implements Destination {
  private readonly indexes: SourceIndexes;
  private readonly watch: WriteWatch;
  private prepared: (Order & { readonly method: Method; readonly script: Script }) | undefined;
  /** Whether the write under way may change what a script depends on. */
  private isUnsettled = false;
  private distrusted = 0;
  private lastTrustFailed = false;
  /** Whether a trigger may have left settings or temporary tables in the session. */
  private hasFiredTriggers = false;

  private constructor(
    private readonly session: Session,
    private stages: Set<string>,
    private readonly context: DestinationContext,
    readonly mark: Mark | null,
    private readonly audit: AuditTrail | undefined,
    private readonly whole: WholeTargets,
    private readonly bindings: Bindings,
    private readonly enrichment: Enrichment | undefined,
  ) {
    this.indexes = new SourceIndexes(session, context);
    this.watch = new WriteWatch(context);
  }

  static async open(context: DestinationContext): Promise<TableWriter> {
    const { session, stages } = await takeConnection(context);
    try {
      const mark = await takeMark(session, context.writer);
      const auditTable = auditName(context.sync.destination);
      const audit = auditTable && (await AuditTrail.open(session, context, auditTable));
      const whole = new WholeTargets(context.origin, context.sync);
      const bindings = await Bindings.start(session, context, whole);
      const enrichment = context.sync.rules.mode === 'enrich' ? await Enrichment.open(session, context) : undefined;
      const opened = new TableWriter(session, stages, context, mark, audit, whole, bindings, enrichment);
      await opened.indexes.buildDue();
      return opened;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  breakIn(changes: readonly Change[]): number | undefined {
    return this.enrichment?.breakIn(changes) ?? this.bindings.breakIn(changes);
  }

  prepare(delivery: Delivery): void {
    const steps = this.isUnsettled || this.enrichment ? undefined : stepsOf(delivery.changes, this.bindings.of);
    if (!steps || !areAllRows(steps)) return;
    const method = this.firstMethod;
    this.prepared = { delivery, steps, method, script: this.scriptOf({ delivery, steps }, method) };
  }

  write(delivery: Delivery): Promise<void> {
    return this.watch.during(this.apply(delivery));
  }

  screen(changes: readonly Change[]): Promise<Map<Change, Problem>> {
    return screenSteps(this.session, (!this.enrichment && stepsOf(changes, this.bindings.of)) || []);
  }

  /** Gives up its connection, to any writer of that database if it is clean. It must `wake` before it writes again. */
  rest(): void {
    if (this.hasFiredTriggers) this.session.handOver().close();
    else spareConnection(this.context, { session: this.session, stages: this.stages });
  }

  /** The mark is not taken again: each write checks that it is still this writer's. */
  async wake(): Promise<void> {
    const { session, stages } = await takeConnection(this.context);
    this.session.takeOver(session);
    this.stages = stages;
    this.hasFiredTriggers = false;
    this.prepared = undefined;
  }

  close(): Promise<void> {
    this.session.close();
    return Promise.resolve();
  }

  private async apply(delivery: Delivery): Promise<void> {
    const prepared = this.prepared?.delivery === delivery ? this.prepared : undefined;
    if (prepared) this.prepared = undefined;
    const steps = prepared?.steps ?? stepsOf(delivery.changes, this.bindings.of);
    // Trust may have failed since it was prepared.
    const ready = prepared?.method === 'trusting' && this.distrusted > 0 ? undefined : prepared;
    if (steps && areAllRows(steps)) await this.commit({ delivery, steps }, ready?.method, ready?.script);
    else await this.writeUnsettling(delivery);
    this.distrusted = Math.max(0, this.distrusted - 1);
    await this.indexes.buildDue();
  }

  private get firstMethod(): Method {
    return this.distrusted === 0 ? 'trusting' : 'merged';
  }

  private async writeUnsettling(delivery: Delivery): Promise<void> {
    // It may have been built between the parts of a delivery that was cut up.
    this.prepared = undefined;
    this.isUnsettled = true;
    try {
      await this.bindings.open(delivery.changes);
      const steps = stepsOf(delivery.changes, this.bindings.of);
      if (!steps) throw new Error('A delivery was not cut where a table changes its shape.');
      const tableWide = areAllRows(steps) ? undefined : await TableWide.survey(this.session, this.context, steps);
      await this.commit({ delivery, steps, tableWide }).then(
        () => tableWide?.reportSpared(),
        (error: unknown) => {
          if (!tableWide || delivery.changes.length > 1 || !endsCopy(steps[0]) || actionOf(error) !== 'dead-letter')
            throw error;
          tableWide.isSweepRejected = true;
          return this.commit({ delivery, steps, tableWide });
        },
      );
      if (steps.some(endsCopy)) this.indexes.expect();
    } finally {
      this.isUnsettled = false;
    }
  }

  private async commit(order: Order, method = this.firstMethod, script?: Script, knowsLabels = false): Promise<void> {
    const targets = order.steps.map(({ binding }) => binding.target);
    const noting = targets.map(({ notesSeenKeys }) => notesSeenKeys);
    this.hasFiredTriggers ||= targets.some(({ firesTriggers }) => firesTriggers);
    try {
      await this.session.run(script ?? this.scriptOf(order, method), order.tableWide && LONG_DEADLINE_MS);
      if (this.enrichment) await this.enrichment.remember();
      if (method === 'trusting') this.lastTrustFailed = false;
    } catch (error) {
      targets.forEach((target, at) => (target.notesSeenKeys = noting[at]));
      if (isUnknownLabel(error) && !knowsLabels) {
        const bindings = order.steps.map(({ binding }) => binding);
        await followLabels(this.session, this.context, bindings);
        return this.commit(order, method, undefined, true);
      }
      const hasSecondUnique = targets.some((target) => target.hasSecondUnique);
      const next = isConflict(error) && (method === 'trusting' || hasSecondUnique) && FALLBACKS[method];
      if (!next) throw await this.judge(error, order);
      if (method === 'trusting') {
        this.distrusted = this.lastTrustFailed ? DISTRUSTED_AGAIN : DISTRUSTED_DELIVERIES;
        this.lastTrustFailed = true;
      }
      return this.commit(order, next, undefined, knowsLabels);
    }
  }

  /** A change that stands alone is about to be set aside or waited for, which is worth a closer look. */
  private async judge(error: unknown, { steps }: Order): Promise<unknown> {
    const { session, context, whole } = this;
    const classified = classifyWriteError(error, context.spreadByKey);
    if (this.enrichment) return this.enrichment.judge(error, classified);
    const [step, ...others] = steps.filter(({ kind }) => kind !== 'seen');
    if (!step || others.length > 0 || step.changes.length > 1) return classified;
    if (problemOf(classified).code === 'PARENT_ROW_MISSING' && !context.spreadByKey)
      return (await judgeReference(session, whole, step.binding.target, step.changes[0], error)) ?? classified;
    // The trigger that rejected it may be a new one, which should have been skipped.
    const check = triggerCheck(context, steps);
    if (check && actionOf(classified) === 'dead-letter') await session.query(check);
    return classified;
  }

  private scriptOf(order: Order, method: Method): Script {
    const draft = new Draft(this.stages);
    draftDelivery(draft, this.context, { audit: this.audit, enrichment: this.enrichment }, order, method);
    return draft.script;
  }
}
