import type { DestinationContext } from '@millrace/contracts';
import { Session, Spares, endpointOf, quoteText, type Spare } from '@millrace/postgres-client';
import { sessionNameOf } from './bookkeeping';

export interface WriterConnection {
  readonly session: Session;
  /** The names of its staging tables. */
  readonly stages: Set<string>;
}

const spares = new Spares<WriterConnection & Spare & { readonly name: string }>();

const keyOf = ({ connection }: DestinationContext): string => JSON.stringify(endpointOf(connection));

async function logIn({ connection, signal }: DestinationContext, applicationName: string): Promise<Session> {
  const session = await Session.open(connection, {
    signal,
    applicationName,
    settings: { temp_buffers: '64MB', work_mem: '64MB' },
  });
  try {
    // A write that is reported durable has to be.
    await session.query(
      `select set_config('synchronous_commit', 'local', false) where current_setting('synchronous_commit') = 'off'`,
    );
    return session;
  } catch (error) {
    session.close();
    throw error;
  }
}

/** A spare one if there is any. It bears the writer's name, by which a successor ends a write that has frozen. */
export async function takeConnection(context: DestinationContext): Promise<WriterConnection> {
  const name = sessionNameOf(context.writer);
  const spare = spares.take(keyOf(context));
  if (spare) {
    const session = spare.session.handOver(context.signal);
    if (spare.name === name || (await session.survives(`set application_name = ${quoteText(name)}`)))
      return { session, stages: spare.stages };
    session.close();
  }
  return { session: await logIn(context, name), stages: new Set() };
}

export function spareConnection(context: DestinationContext, connection: WriterConnection): void {
  const session = connection.session.handOver();
  const name = sessionNameOf(context.writer);
  // It counts as new, since a writer may keep its connection for as long as it has work.
  spares.keep(keyOf(context), { ...connection, session, name, openedAt: performance.now(), close: session.close });
}
