import {
  MillraceError,
  type Footprint,
  type JsonObject,
  type PumpStatus,
  type SourceGuard,
  type TableName,
} from '@millrace/contracts';
import type { Session } from '@millrace/postgres-client';
import { readServer } from '../connection/server';
import { describeListenerTables } from './listener-tables';
import { isAdopting, logSettingsOf, logTermsOf } from './log-settings';
import { Publication } from './publication';
import { Slot, type SlotState } from './slot';
import { SlotOwner } from './slot-owner';
import { atSource } from './source-session';
import { asPublished } from './table-access';
import { Topic, wantedBy } from './topic';

async function findSlot(
  session: Session,
  footprint: Footprint,
): Promise<{ slot: Slot; owner: SlotOwner; state: SlotState | undefined }> {
  const slot = new Slot(session, logSettingsOf(footprint).slot);
  return { slot, owner: await SlotOwner.of(session, footprint), state: await slot.state() };
}

/** While a table that a topic names is absent, any member may be that table under a passing name. */
async function toKeep(session: Session, topics: readonly JsonObject[]): Promise<(table: TableName) => boolean> {
  const named = topics.flatMap((topic) => Topic.of(topic).named).filter(({ name }) => name !== null);
  const absent = await session.query(
    `select from unnest($1::name[], $2::name[]) as named (schema, name)
     where not exists (select from pg_class join pg_namespace n on n.oid = relnamespace where nspname = schema and relname = name)`,
    [named.map(({ schema }) => schema), named.map(({ name }) => name)],
  );
  return absent.length > 0 ? () => true : wantedBy(topics);
}

export function inspectLog(
  footprint: Footprint,
  topics: () => Promise<readonly JsonObject[]>,
): Promise<Partial<PumpStatus>> {
  return atSource(footprint, async (session) => {
    // A table that is locked must not keep the slot from being watched. It is tried again next time.
    await session.query(`set lock_timeout = '2s'`);
    await new Publication(session, footprint).prune(async () => toKeep(session, await topics())).catch(() => undefined);
    const { slot, owner, state } = await findSlot(session, footprint);
    const own = state && owner.owns(slot.name, state) ? state : undefined;
    return { retainedWalBytes: own?.retainedBytes ?? null, unconfirmedWalBytes: own?.unconfirmedBytes ?? null };
  });
}

const dropSlots = async (session: Session, footprint: Footprint): Promise<void> =>
  (await SlotOwner.of(session, footprint)).dropAll();

export function removeLog(footprint: Footprint): Promise<void> {
  return atSource(footprint, async (session) => {
    await dropSlots(session, footprint);
    await new Publication(session, footprint).drop();
  });
}

async function requireFree(session: Session, footprint: Footprint, maxRetainedBytes: number | null): Promise<void> {
  const { slot, owner, state } = await findSlot(session, footprint);
  const adopts = isAdopting(footprint.connection);
  if (state) owner.requireAdoptable(slot.name, state, adopts);
  else if (adopts) {
    throw new MillraceError('SLOT_NOT_OURS', `The server has no replication slot ${slot.name} to adopt.`, {
      fix: "Correct the connection's slot.name, or leave out slot.adopt to have the slot made.",
    });
  }
  if (maxRetainedBytes !== null && (state?.retainedBytes ?? 0) > maxRetainedBytes) {
    const cause = `The replication slot ${slot.name} holds ${state?.retainedBytes} bytes of WAL, and past ${maxRetainedBytes} it would be given up.`;
    throw new MillraceError('INVALID_CONFIG', cause, {
      fix: "Raise the connection's maxRetainedWalBytes, or set it to 0.",
    });
  }
  await new Publication(session, footprint).creationSql();
}

export const logGuard: SourceGuard = {
  termsOf: logTermsOf,

  takesWholeTables: (topic) =>
    ([topic, ...((topic.tables ?? []) as JsonObject[])] as JsonObject[]).every(
      ({ filter, keyless }) => !filter && keyless !== 'append',
    ),

  requireFree: (footprint, limit) => atSource(footprint, (session) => requireFree(session, footprint, limit)),

  plan: (footprint, topic) =>
    atSource(footprint, async (session) => {
      const publication = new Publication(session, footprint);
      const { slot, state } = await findSlot(session, footprint);
      const makesSlot = !state && !isAdopting(footprint.connection);
      const slotCommands = makesSlot ? [slot.creationCommand((await readServer(session)).version)] : [];
      if (state?.failover === false) slotCommands.push(slot.failoverCommand);
      const sql = [
        ...(await publication.creationSql()),
        ...slotCommands.map((command) => `${command};`),
        ...(await publication.additionSql((await describeListenerTables(session, topic)).map(asPublished))),
      ];
      return { slots: makesSlot ? [slot.name] : [], sql };
    }),

  giveUp: (footprint) => atSource(footprint, (session) => dropSlots(session, footprint)),
};
