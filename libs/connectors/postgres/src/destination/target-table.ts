import { MillraceError, messageOf, type DestinationContext } from '@millrace/contracts';
import { isBadValue, quoteTable, sqlStateOf, type Session } from '@millrace/postgres-client';
import { scopeOf, type CatalogTable } from '../catalog';
import { baseTypesOf } from './base-types';
import { whichHold } from './batches';
import { Binding } from './binding';
import { seenTableOf } from './bookkeeping';
import { requireSameSource, requireSameTable, saveClaims, weighClaim } from './claims';
import { conductFor, decisiveParents, type Conduct } from './conduct';
import { Groundwork } from './groundwork';
import { remember } from './memory';
import { claimedConstants, hasRows } from './own-rows';
import { tableLeftToAPerson, workFor, type Work } from './site-work';
import type { Surroundings } from './surroundings';
import { needOf, placedShapeOf, survey, type Arrival, type Site } from './survey';
import { refuseAuditName, targetName } from './target-name';
import { LONG_DEADLINE_MS, lockBookkeeping, underTableLocks } from './transactions';
import type { WholeTargets } from './whole-targets';

export interface TargetTable extends CatalogTable, Conduct, Pick<Surroundings, 'columnTypes'> {
  readonly scope: string;
  /** Whether all its rows with the listener's constants were the listener's own, when it was opened. */
  readonly exclusive: boolean;
  readonly seenTable: string;
  /** Whether a copy is under way that will end with a sweep. */
  notesSeenKeys: boolean;
}

/** Unsupported, bad data, a broken constraint, something that depends on it, or a statement that does not apply. */
const REFUSED = /^(0A|22|23|2B|42)/;

async function groundworkFor(
  session: Session,
  { origin }: DestinationContext,
  sites: readonly Site[],
): Promise<Groundwork | undefined> {
  const needs = sites.map(needOf).filter(({ types }) => types.length > 0);
  if (needs.length === 0) return undefined;
  const look = (): Promise<Groundwork> => Groundwork.survey(session, needs, origin.definitions);
  const groundwork = await look();
  if (needs.every((need) => groundwork.sqlFor(need).length === 0)) return groundwork;
  // Another listener may be making the same schema or type.
  await lockBookkeeping(session);
  return look();
}

async function carryOut(session: Session, site: Site, work: Work): Promise<void> {
  try {
    // While an ALTER waits for its lock, the table's readers wait behind it.
    await session.query(`set local lock_timeout = '5s'; ${work.sql.join(' ')}`, [], LONG_DEADLINE_MS);
  } catch (error) {
    const state = sqlStateOf(error) ?? '';
    if (!site.table || !REFUSED.test(state)) throw error;
    const why = isBadValue(error) ? `a row stands in the way (SQLSTATE ${state})` : messageOf((error as Error).cause);
    throw tableLeftToAPerson(site, { ...work, obstacles: [why] });
  }
}

/** Gives whether anything had to be made or altered. */
async function makeFit(session: Session, context: DestinationContext, sites: readonly Site[]): Promise<boolean> {
  for (const { name, shape, table, claim } of sites) {
    refuseAuditName(context.sync.destination, name);
    if (claim?.generation !== context.writer.generation) continue;
    requireSameSource(claim, shape);
    // A source table that is new under an old name has lost nothing with its predecessor's copy.
    if (claim.memory.source.id === shape.id) await requireSameTable(session, claim, table);
  }
  const groundwork = await groundworkFor(session, context, sites);
  const bases = await baseTypesOf(session, context.origin.definitions, sites);
  let changed = false;
  for (const site of sites) {
    const work = await workFor(session, site, groundwork, bases);
    if (work.obstacles.length > 0) throw tableLeftToAPerson(site, work);
    if (work.sql.length > 0) await carryOut(session, site, work);
    changed ||= work.sql.length > 0;
  }
  return changed;
}

/**
 * Finds, makes or alters the shapes' tables, and records whether their rows are this writer's own. It commits before
 * any row of these shapes is written, so every change of an earlier shape must have been committed by now.
 */
export async function openTargets(
  session: Session,
  context: DestinationContext,
  whole: WholeTargets,
  arrivals: readonly Arrival[],
): Promise<Binding[]> {
  const { writer, sync } = context;
  const names = arrivals.map(({ shape }) => targetName(sync.destination, shape));
  for (;;) {
    const { bindings, parents } = await underTableLocks(session, writer, names, async () => {
      const sites = await survey(session, sync, writer.id, arrivals);
      const parents = decisiveParents(sync, sites);
      return {
        parents,
        bindings: whole.mustAskAbout(parents) ? null : await claimSites(session, context, whole, sites),
      };
    });
    if (bindings) return bindings;
    await whole.learnOf(parents);
  }
}

async function claimSites(
  session: Session,
  context: DestinationContext,
  whole: WholeTargets,
  before: readonly Site[],
): Promise<Binding[]> {
  const { writer, sync } = context;
  const after = (await makeFit(session, context, before)) ? await survey(session, sync, undefined, before) : before;
  const sites = before.map((site, at) => {
    const { table, surroundings } = after[at];
    if (!table || !surroundings)
      throw new MillraceError('DATABASE_ERROR', `The table ${quoteTable(site.name)} went while it was being opened.`);
    const placed = placedShapeOf(site);
    const conduct = conductFor(table, surroundings, sync, whole.names);
    const seenTable = seenTableOf(writer, table, placed);
    return {
      ...site,
      ...weighClaim(writer.id, site.claims, placed),
      made: !site.table,
      table: { ...table, columnTypes: surroundings.columnTypes },
      placed,
      conduct,
      seenTable,
    };
  });

  const doubtful = sites.filter(({ made, covered, rivals }) => !made && !covered && rivals.length === 0);
  const filled = await whichHold(session, doubtful, ({ table, placed }) => hasRows(table, placed));
  const noting = await whichHold(session, sites, ({ seenTable }) => `to_regclass('${seenTable}') is not null`);
  const isExclusive = (site: (typeof sites)[number]): boolean => site.rivals.length === 0 && !filled.has(site);
  const claims = sites
    .filter(({ replayed, evolution }) => !(replayed && evolution))
    .map((site) => {
      const { name, table, shape, placed, rules, evolution, rivals, made } = site;
      const memory = remember(shape, placed, rules, table, evolution?.earlier ?? []);
      return {
        ...name,
        id: table.id,
        constants: claimedConstants(placed),
        exclusive: isExclusive(site),
        memory,
        rivals,
        made,
      };
    });
  if (sync.rules.mode !== 'enrich') await saveClaims(session, writer, claims);

  return sites.map((site) => {
    const { table, conduct, seenTable, placed, rules } = site;
    const state = { exclusive: isExclusive(site), seenTable, notesSeenKeys: noting.has(site) };
    return new Binding(placed, { ...table, ...conduct, ...state, scope: scopeOf(table) }, rules);
  });
}
