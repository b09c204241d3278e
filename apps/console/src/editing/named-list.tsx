import { formatCount } from '@millrace/api-client';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { lookOf } from '../flow/connector-look';
import { useQueryParameter } from '../shell/location';
import { Button, IconButton } from '../ui/button';
import { SearchBox } from '../ui/field';
import { Card } from '../ui/page';
import { SomeOf } from '../ui/some-of';
import { type Column, Table } from '../ui/table';
import type { User } from './catalog';
import '../connections/connections.css';

const PAGE = 100;
const SEARCHED_FROM = 8;
const USERS_NAMED = 2;

interface Props<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
  /** What a search looks at, besides the name. */
  readonly textOf: (row: Row) => string;
}

/** A table that is searched, and shown a part at a time, once it is long. */
export function NamedList<Row extends { name: string }>({ label, rows, columns, textOf }: Props<Row>): ReactNode {
  const [search, setSearch] = useQueryParameter('search');
  const [limit, setLimit] = useState(PAGE);
  const wanted = search.trim().toLowerCase();
  const found = rows.filter((row) => `${row.name} ${textOf(row)}`.toLowerCase().includes(wanted));
  return (
    <>
      {(search || rows.length >= SEARCHED_FROM) && (
        <SearchBox label={`Search ${label.toLowerCase()}`} value={search} onChange={setSearch} />
      )}
      <Card flush={found.length > 0}>
        {found.length > 0 ? (
          <Table label={label} columns={columns} rows={found.slice(0, limit)} rowKey={({ name }) => name} />
        ) : (
          <p className="muted" role="status">
            None matches “{search}”.
          </p>
        )}
      </Card>
      {found.length > limit && (
        <div>
          <Button onClick={() => setLimit(limit + PAGE)}>Show more of the {formatCount(found.length)}</Button>
        </div>
      )}
    </>
  );
}

export function TypeName({ type, children }: { type: string; children?: ReactNode }): ReactNode {
  const { icon: Icon, title } = lookOf(type);
  return (
    <span className="with-icon">
      <Icon />
      <span className="clipped">{children ?? title}</span>
    </span>
  );
}

export function Users({ users = [] }: { users?: readonly User[] }): ReactNode {
  if (users.length === 0) return <span className="muted">Unused</span>;
  return (
    <span className="wrapping">
      <SomeOf items={users} most={USERS_NAMED}>
        {({ name, href }) => <Link href={href}>{name}</Link>}
      </SomeOf>
    </span>
  );
}

export function DeleteButton(props: { name: string; isInUse: boolean; onClick: () => void }): ReactNode {
  const { name, isInUse, onClick } = props;
  const label = isInUse ? `${name} is in use, and cannot be deleted` : `Delete ${name}`;
  return <IconButton small icon={Trash2} label={label} disabled={isInUse} onClick={onClick} />;
}
