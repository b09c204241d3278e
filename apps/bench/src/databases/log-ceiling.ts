import { ReplicationStream, Session } from '@millrace/postgres-client';
import type { Arena } from '../arena';
import { timeEach, type Result } from '../heats';
import { HOT_ROWS, hotUpdates } from '../loads/hot-keys';
import { startMeter, type Usage } from '../meter';
import type { PartOptions } from '../options';
import { DIRECT } from '../routes';

const HEAT = {
  name: 'ceiling',
  description: 'the backlog of hot-keys, streamed and thrown away, which no reader of the stream can beat',
  targets: [],
};
const [UPDATE] = Buffer.from('U');

async function discard(session: Session, changes: number): Promise<void> {
  const command = `START_REPLICATION SLOT ceiling LOGICAL 0/0 (proto_version '1', publication_names 'ceiling')`;
  let left = changes;
  await new Promise<void>((resolve, onError) => {
    const stream = new ReplicationStream(session, command, 0, {
      onMessage(bytes, start) {
        if (bytes[start] !== UPDATE || --left > 0) return;
        resolve();
        stream.close();
      },
      onKeepalive: () => undefined,
      onRead: () => true,
      onError,
    });
  });
}

async function timeStream(arena: Arena, scale: number): Promise<Usage> {
  const { sql, changes } = hotUpdates(scale);
  const session = await Session.open({ url: arena.source.url }, { replication: true });
  await session.query('CREATE_REPLICATION_SLOT ceiling TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT');
  await arena.generate(sql);
  await arena.source.query('checkpoint');
  const stopMeter = startMeter([process.pid]);
  await discard(session, changes);
  const usage = stopMeter(changes);
  await arena.untilSlotsAreGone();
  return usage;
}

/** How fast one WAL sender can be read at all. */
export function logCeiling(options: PartOptions): Promise<Result[]> {
  return timeEach([{ ...DIRECT, title: 'A reader that does nothing' }], options, async (_reader, { arena, time }) => {
    await arena.generate(`${HOT_ROWS}; create publication ceiling for table orders`);
    await time({ heat: HEAT, measure: (scale) => timeStream(arena, scale) });
  });
}
