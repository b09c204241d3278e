import type { DestinationContext } from '@millrace/contracts';
import { SilenceWatch } from '@millrace/pipeline';
import { Session, sqlStateOf } from '@millrace/postgres-client';
import { sessionNameOf } from './bookkeeping';

const LOOK_INTERVAL_MS = 20_000;
const LOOK_DEADLINE_MS = 10_000;

// A wait for a lock ends by `lock_timeout`, with an error that names it.
const AT_WORK = `
  select from pg_stat_activity where application_name = $1 and datname = current_database()
    and (state = 'disabled' or state_change > now() - interval '10 seconds'
      or (state = 'active' and coalesce(wait_event_type, '') <> 'Client' and coalesce(wait_event, '') <> 'SyncRep'))`;

/** A write may take hours, as when it builds an index. So a second session asks whether the server is still at it. */
export class WriteWatch {
  private readonly silence: SilenceWatch;

  constructor(
    private readonly context: Pick<DestinationContext, 'connection' | 'writer' | 'report'>,
    private readonly intervalMs = LOOK_INTERVAL_MS,
  ) {
    this.silence = new SilenceWatch('destination', context.report);
  }

  async during(write: Promise<void>): Promise<void> {
    const startedAt = performance.now();
    let hasEnded = false;
    const look = async (): Promise<void> => {
      const isAtWork = await this.isAtWork();
      if (hasEnded) return;
      if (isAtWork) this.silence.heard();
      else this.silence.silentFor(performance.now() - startedAt);
      timer.refresh();
    };
    const timer = setTimeout(() => void look(), this.intervalMs);
    try {
      await write;
      this.silence.heard();
    } finally {
      hasEnded = true;
      clearTimeout(timer);
    }
  }

  private isAtWork(): Promise<boolean> {
    const { connection, writer } = this.context;
    return Session.with(
      connection,
      { signal: AbortSignal.timeout(LOOK_DEADLINE_MS) },
      async (session) => (await session.query(AT_WORK, [sessionNameOf(writer)])).length > 0,
      // A server that turns a second session away does answer.
    ).catch((error: unknown) => sqlStateOf(error) !== undefined);
  }
}
