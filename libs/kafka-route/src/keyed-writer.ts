import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { changesKey, deleteOfOldKey } from '@millrace/conflation';
import {
  positionOf,
  type Change,
  type Delivery,
  type Destination,
  type Position,
  type Row,
  type TableShape,
} from '@millrace/contracts';
import { cellAt, cellEnd, rowOf } from '@millrace/values';
import type { LaneWriter } from './lane-writer';

/** FNV-1a of the key's cells. Frames in Kafka depend on it: a replay must choose the same lane. */
export function laneOf(row: Row, key: readonly number[], lanes: number): number {
  let hash = 0x811c9dc5;
  for (const column of key) {
    const cell = cellAt(row, column);
    for (let at = cell, end = cellEnd(row, cell); at < end; at++) hash = Math.imul(hash ^ row[at], 0x01000193);
  }
  return ((hash ^ (hash >>> 15)) >>> 0) % lanes;
}

const ONLY_COLUMN = [0];

function laneOfEvent(row: Row, { key }: TableShape, messageKey: Change['messageKey'], lanes: number): number {
  return typeof messageKey === 'string' ? laneOf(rowOf([messageKey]), ONLY_COLUMN, lanes) : laneOf(row, key, lanes);
}

/** By table: stands for the shape that its lanes were sent last. */
type ShapeDigests = Readonly<Record<string, string>>;

export type KeyedState = { readonly layout: number; readonly sent: readonly Position[]; readonly shapes: ShapeDigests };

export interface KeyedOptions {
  readonly layout: number;
  /** From the state that an earlier writer of these lanes saved. */
  readonly shapes?: ShapeDigests;
  /** Whether a change of key has to take its row away from the old key, as in a mirror. */
  readonly movesRows: boolean;
  /** Whether the old key's lane then gets the whole update, in place of a delete. */
  readonly sendsEvents?: boolean;
  /** Resolves once each lane has been applied up to its position. */
  readonly drain: (sent: readonly Position[]) => Promise<unknown>;
}

/** Spreads changes over lanes by their keys. It takes no copy, whose chunks must arrive whole or not at all. */
export class KeyedWriter implements Destination {
  private readonly shapes = new Map<string, TableShape>();
  private digests: ShapeDigests;

  constructor(
    private readonly writers: readonly LaneWriter[],
    private readonly options: KeyedOptions,
  ) {
    this.digests = options.shapes ?? {};
  }

  get state(): KeyedState {
    return { layout: this.options.layout, sent: this.writers.map(({ written }) => written), shapes: this.digests };
  }

  async write({ changes, through }: Delivery): Promise<void> {
    let from = 0;
    for (let at = 0; at < changes.length; at++) {
      const truncates = changes[at].op === 'truncate';
      if (!this.changesShape(changes[at].table) && !truncates) continue;
      if (at > from) await this.spread(changes.slice(from, at), positionOf(changes[at - 1]));
      await this.options.drain(this.state.sent);
      from = at;
      if (!truncates) continue;
      // It has no key, so it runs between two drains.
      await this.send(0, [changes[at]], positionOf(changes[at]));
      await this.options.drain(this.state.sent);
      from = at + 1;
    }
    await this.spread(from === 0 ? changes : changes.slice(from), through);
  }

  async close(): Promise<void> {
    await Promise.all(this.writers.map((writer) => writer.close()));
  }

  /** A lane that still held the old shape would undo at the destination what another had done for the new. */
  private changesShape(table: TableShape): boolean {
    const known = this.shapes.get(table.id);
    if (known === table) return false;
    this.shapes.set(table.id, table);
    if (isDeepStrictEqual(known, table)) return false;
    const [earlier, digest] = [this.digests[table.id], hash('sha256', JSON.stringify(table), 'base64url').slice(0, 11)];
    this.digests = { ...this.digests, [table.id]: digest };
    return earlier !== undefined && earlier !== digest;
  }

  private async spread(changes: readonly Change[], through: Position): Promise<void> {
    const shares = this.writers.map((): Change[] => []);
    for (const change of changes) {
      const { table, before, after, messageKey, oldMessageKey } = change;
      const lane = laneOfEvent((after ?? before) as Row, table, messageKey, shares.length);
      const moves = this.options.movesRows && changesKey(change);
      const oldLane = moves ? laneOfEvent(before as Row, table, oldMessageKey, shares.length) : lane;
      if (oldLane !== lane) {
        shares[oldLane].push(this.options.sendsEvents ? { ...change, half: 'old' } : deleteOfOldKey(change));
      }
      shares[lane].push(oldLane === lane ? change : { ...change, half: 'new' });
    }
    await Promise.all(shares.flatMap((share, lane) => (share.length > 0 ? this.send(lane, share, through) : [])));
  }

  private send(lane: number, changes: readonly Change[], through: Position): Promise<void> {
    const writer = this.writers[lane];
    return writer.write({ after: writer.written, through, changes });
  }
}
