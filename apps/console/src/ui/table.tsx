import type { ReactNode } from 'react';
import './table.css';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  /** Both stand at the right. The title of `actions` is only spoken. */
  readonly kind?: 'number' | 'actions';
  readonly wideOnly?: boolean;
}

interface Props<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly rowKey: (row: Row, index: number) => string | number;
}

export function Table<Row>({ label, columns, rows, rowKey }: Props<Row>): ReactNode {
  const classOf = ({ kind, wideOnly }: Column<Row>): string =>
    [kind, wideOnly && 'wide-only'].filter(Boolean).join(' ');
  return (
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" className={classOf(column)}>
                <span className={column.kind === 'actions' ? 'visually-hidden' : undefined}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)}>
              {columns.map((column, at) => (
                <td key={at} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
