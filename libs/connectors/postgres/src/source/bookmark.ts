import { lsnIn, type Footprint, type Position } from '@millrace/contracts';
import { parseLsn } from '@millrace/postgres-client';
import { emitMarker } from './marker';
import { atSource } from './source-session';

export function bookmark(footprint: Footprint): Promise<(position: Position) => boolean> {
  return atSource(footprint, async (session) => {
    const { head } = await session.queryOne<{ head: string }>('select pg_current_wal_insert_lsn()::text as head');
    // An idle stream would not move. The marker commits past the head, and takes the stream there at once.
    await emitMarker(session, footprint.resourceName);
    const lsn = parseLsn(head);
    return (position: Position) => lsnIn(position) >= lsn;
  });
}
