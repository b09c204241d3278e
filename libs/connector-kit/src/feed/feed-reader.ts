import { MillraceError, type Json, type KeyedRows, type Row, type SourceReader } from '@millrace/contracts';
import type { FeedRow, FeedRows, SourceDefinition, UndecodableEvent } from '../source-definition';
import { findSome, isUndecodable } from './feed-rows';
import { FeedSession, type SessionOptions } from './feed-session';
import { RowEncoder } from './row-encoder';

function keyedRows(session: FeedSession, rows: FeedRows): KeyedRows {
  const { shape } = session;
  const encoder = new RowEncoder();
  const decoded = (items: readonly (FeedRow | UndecodableEvent)[]): Row[] =>
    items.flatMap((item) => (isUndecodable(item) ? [] : [encoder.encode(item, shape)]));
  return {
    shape,
    async *scan() {
      let from: Json = null;
      do {
        const page = await session.ask(() => rows.page(from));
        const found = decoded(page.rows);
        if (found.length > 0) yield found;
        from = page.next ?? null;
      } while (from !== null);
    },
    async *find(keys) {
      for (let at = 0; at < keys.length;) {
        const found = await session.ask(() => findSome(rows, keys, at));
        at += found.count;
        yield decoded(found.rows).map((row) => ({ row, version: '' }));
      }
    },
  };
}

/** For verify and repair. */
export async function openFeedReader(definition: SourceDefinition, options: SessionOptions): Promise<SourceReader> {
  const session = await FeedSession.open(definition, options);
  const { rows } = session.feed;
  if (!rows) {
    await session.close();
    throw cannotListRows(definition.type);
  }
  return {
    tables: () => Promise.resolve({ tables: [keyedRows(session, rows)], refused: [] }),
    close: () => void session.close(),
  };
}

export function cannotListRows(type: string): MillraceError {
  return new MillraceError(
    'INVALID_CONFIG',
    `This ${type} source cannot list its rows, so there is nothing to compare with.`,
    {
      fix: 'To read again what it retains, reset the listener with autoOffsetReset Earliest.',
    },
  );
}
