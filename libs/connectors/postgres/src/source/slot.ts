import { setTimeout as delay } from 'node:timers/promises';
import { MillraceError } from '@millrace/contracts';
import { parseLsn, type Lsn, type Session } from '@millrace/postgres-client';
import { describeSessions } from './open-transactions';

const EVICTION_POLL_MS = 25;
const EVICTION_POLLS = 200;
const CREATION_POLL_MS = 1000;
/** Making a slot waits for every open transaction, which can take hours. */
const CREATION_DEADLINE_MS = 24 * 3_600_000;
const FIRST_VERSION_WITH_FAILOVER = 17;

export interface SlotState {
  /** Null while it is being made. */
  readonly confirmed: Lsn | null;
  readonly invalidated: boolean;
  readonly activePid: number | null;
  /** The `application_name` of that process. */
  readonly reader: string | null;
  readonly retainedBytes: number | null;
  readonly unconfirmedBytes: number | null;
  /** A slot's name is the server's, so it may be that of another database's slot. */
  readonly isInThisDatabase: boolean;
  /** Whether it sends what our decoder reads: pgoutput, with no prepared transactions. */
  readonly isReadable: boolean;
  /** Whether standbys keep a copy of it. Null before PostgreSQL 17. */
  readonly failover: boolean | null;
}

export class Slot {
  constructor(
    private readonly session: Session,
    readonly name: string,
  ) {}

  async state(): Promise<SlotState | undefined> {
    const [row] = await this.session.query<SlotState>(
      `select confirmed_flush_lsn::text as confirmed, wal_status is not distinct from 'lost' as invalidated,
         active_pid as "activePid", (select application_name from pg_stat_get_activity(active_pid) where pid = active_pid) as reader,
         pg_wal_lsn_diff(pg_current_wal_lsn(), restart_lsn)::float8 as "retainedBytes",
         pg_wal_lsn_diff(pg_current_wal_lsn(), confirmed_flush_lsn)::float8 as "unconfirmedBytes",
         database is not distinct from current_database() as "isInThisDatabase",
         plugin is not distinct from 'pgoutput' and not two_phase and not temporary as "isReadable",
         (to_jsonb(slot) ->> 'failover')::bool as failover
       from pg_replication_slots slot where slot_name = $1`,
      [this.name],
    );
    return row && { ...row, confirmed: row.confirmed && parseLsn(row.confirmed) };
  }

  /** Ends the session of whoever held the lease before us. Gives the slot's state once it is free, or is seen not to be ours. */
  async evict(isOurs: (state: SlotState) => boolean): Promise<SlotState | undefined> {
    for (let poll = 0; poll < EVICTION_POLLS; poll++) {
      const state = await this.state();
      if (!state?.activePid || !isOurs(state)) return state;
      await this.session.query('select pg_terminate_backend($1)', [state.activePid]);
      await delay(EVICTION_POLL_MS);
    }
    throw new MillraceError('SLOT_IN_USE', `Another session is still reading the slot ${this.name}.`);
  }

  /** Leaves one that is not ours. */
  async drop(isOurs: (state: SlotState) => boolean): Promise<void> {
    const state = await this.evict(isOurs);
    if (!state || !isOurs(state)) return;
    await this.session.query(
      'select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = $1',
      [this.name],
    );
  }

  creationCommand(serverVersion: number): string {
    const options =
      serverVersion >= FIRST_VERSION_WITH_FAILOVER ? `(SNAPSHOT 'nothing', FAILOVER)` : 'NOEXPORT_SNAPSHOT';
    return `CREATE_REPLICATION_SLOT "${this.name}" LOGICAL pgoutput ${options}`;
  }

  get failoverCommand(): string {
    return `ALTER_REPLICATION_SLOT "${this.name}" (FAILOVER)`;
  }

  async create(replication: Session, serverVersion: number, onWait: (waitingFor: string) => void): Promise<Lsn> {
    const { pid } = await replication.queryOne<{ pid: number }>('select pg_backend_pid() as pid');
    const command = this.creationCommand(serverVersion);
    const creating = replication.query<{ consistent_point: string }>(command, [], CREATION_DEADLINE_MS);
    for (;;) {
      const created = await Promise.race([creating, delay(CREATION_POLL_MS, undefined, { ref: false })]);
      if (created) return parseLsn(created[0].consistent_point);
      const { pids } = await this.session.queryOne<{ pids: number[] }>('select pg_blocking_pids($1) as pids', [pid]);
      if (pids.length > 0) onWait(`Making the slot waits for ${await describeSessions(this.session, pids)} to end.`);
    }
  }
}
