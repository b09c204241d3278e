import type { Batch, Position, SourceContext, TableShape } from '@millrace/contracts';
import { Draft } from './draft';
import type { FeedCursor } from './feed-cursor';
import { RowEncoder } from './row-encoder';
import { SentList } from './sent-list';

const hex = (number: number, digits: number): string => number.toString(16).padStart(digits, '0');

/**
 * Numbers what a listener sends. Each attempt's positions lie past all earlier ones, so no reader ever drops a change
 * because another once had its place; what must not come twice is kept out by exact cursors.
 */
export class FeedLog {
  readonly encoder = new RowEncoder();
  readonly sent: SentList;
  through: Position;
  undecodableInARow = 0;
  /** The latest. */
  drafted: Draft | undefined;
  private readonly epoch: string;
  private batches = 0;

  constructor(
    readonly context: SourceContext,
    public cursor: FeedCursor,
  ) {
    this.sent = new SentList(cursor.sent);
    this.through = context.position;
    this.epoch = hex(Math.max(context.token, (parseInt(context.position, 16) || 0) + 1), 12);
  }

  /** Rows are named by their key, within `scope`. */
  draft(table: TableShape, scope = ''): Draft {
    return (this.drafted = new Draft(this, `${this.epoch}-${hex(++this.batches, 10)}`, table, scope));
  }

  /** An empty copy, which a table that rows are only added to refuses if it has any. */
  announceRereading(table: TableShape): Batch {
    const draft = this.draft(table);
    draft.signal('copy-start');
    draft.signal('copy-end');
    return draft.finish({ ...this.cursor, rereads: false });
  }

  /** A batch that only moves the cursor. */
  moveTo(cursor: FeedCursor): Batch {
    this.cursor = { ...cursor, sent: this.sent.text };
    return { changes: [], through: this.through, cursor: this.cursor };
  }
}
