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

export const column = (name: string, type: Column['type'], value: string): Column => ({ name, type, value });

const valuesOf = (columns: readonly Column[]): string => columns.map(({ type, value }) => `(${value})::${type}`).join();

export function createTable({ name, columns, key }: Table): string {
  return `create table ${name} (${columns.map((each) => `${each.name} ${each.type}`).join()}, primary key (${key.join()}))`;
}

/** SQL that inserts a row for each `n` of a FROM clause. */
export function insertRows({ name, columns }: Table, from: string): string {
  return `insert into ${name} select ${valuesOf(columns)} from ${from}`;
}

/** SQL that finds row number `n` by its key. */
export function findRow({ name, columns, key }: Table, n: number): string {
  const values = valuesOf(key.flatMap((part) => columns.filter((each) => each.name === part)));
  return `select from ${name} where (${key.join()}) = (select ${values} from (select ${n}::bigint as n) one)`;
}

/** SQL that runs `body` once for each `t` from 0, each time in a transaction of its own, inside the server. */
export function inTransactions(count: number, body: string): string {
  return `
    do $$
    begin
      for step in 0..${count - 1} loop
        declare t bigint := step;
        begin ${body}; end;
        commit;
      end loop;
    end $$`;
}

/** SQL that inserts the `rows` that follow row number `after`, with `each` to a transaction. */
export function insertInTransactions(table: Table, rows: number, each: number, after = 0): string {
  const numbers = `generate_series(${after} + t * ${each} + 1, ${after} + least((t + 1) * ${each}, ${rows})) as n`;
  return inTransactions(Math.ceil(rows / each), insertRows(table, numbers));
}
