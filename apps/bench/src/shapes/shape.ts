import type { Arena } from '../arena';
import type { Table } from '../sql';

/** What Millrace does on top of a plain load. */
export interface Feature {
  /** The shape that Debezium runs in its place. */
  readonly plain: string;
  readonly filter?: string;
  readonly auditTable?: string;
  readonly listener?: object;
  readonly sync?: object;
  /** SQL that the rows which the destination takes must meet. */
  readonly accepted?: string;
}

/** A load on tables of its own. Sizes are numbers of changes. */
export interface Shape {
  readonly name: string;
  readonly title: string;
  readonly size: number;
  readonly tables: readonly Table[];
  /** Runs at both ends, once the tables are made. */
  readonly setUp?: string;
  /** SQL for the rows that are there before the clock starts. */
  fill?(size: number): string;
  writeBacklog(arena: Arena, size: number): Promise<unknown>;
  /** Rows of 100 kB, of which Debezium's usual queue would not fit its heap. */
  readonly isLarge?: boolean;
  readonly feature?: Feature;
}
