export interface Column {
  readonly name: string;
  readonly type: 'bigint' | 'int' | 'text' | 'uuid' | 'jsonb' | 'timestamptz' | 'numeric(12,2)';
  /** SQL for the value in row number `n`. */
  readonly value: string;
}

export interface Table {
  readonly name: string;
  readonly columns: readonly Column[];
  readonly key: readonly string[];
}

/** A load on tables of its own. Sizes are numbers of changes. */
export interface Shape {
  readonly name: string;
  readonly title: string;
  readonly size: number;
  readonly tables: readonly Table[];
  /** Runs at both ends, once the tables are made. */
  readonly setUp?: string;
  /** The rows that are there before the clock starts. */
  fill?(size: number): string;
  backlog(size: number): string;
  /** Rows of 100 kB, of which Debezium's usual queue would not fit its heap. */
  readonly isLarge?: boolean;
  readonly roundTripMs?: number;
  /** What Millrace does on top. Debezium runs the plain load. */
  readonly listener?: object;
  readonly sync?: object;
  /** SQL that the rows which Millrace's destination takes must meet. */
  readonly accepted?: string;
}

export const column = (name: string, type: Column['type'], value: string): Column => ({ name, type, value });

export function createTable({ name, columns, key }: Table): string {
  return `create table ${name} (${columns.map((each) => `${each.name} ${each.type}`).join()}, primary key (${key.join()}))`;
}

/** SQL that inserts a row for each `n` of a FROM clause. */
export function insertRows({ name, columns }: Table, from: string): string {
  return `insert into ${name} select ${columns.map(({ type, value }) => `(${value})::${type}`).join()} from ${from}`;
}

/** SQL that finds row number `n` by its key. */
export function findRow({ name, columns, key }: Table, n: number): string {
  const values = key.flatMap((part) => columns.filter((each) => each.name === part));
  const wanted = `select ${values.map(({ type, value }) => `(${value})::${type}`).join()} from (select ${n}::bigint as n) one`;
  return `select from ${name} where (${key.join()}) = (${wanted})`;
}
