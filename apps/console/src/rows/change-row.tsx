import type { RowOp, TailChange } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '../ui/badge';
import { Disclosure } from '../ui/disclosure';
import { Time } from '../ui/time';
import { PairLine, PairTable } from './pair-table';
import { pairsOfRow, type RowChange } from './pairs';

const OP_TONES: Record<RowOp, Tone> = {
  insert: 'good',
  update: 'info',
  delete: 'bad',
  truncate: 'warn',
  copy: 'neutral',
};
const OLD = { side: 'before', title: 'Old', absent: 'not sent' } as const;
const NEW = { side: 'after', title: 'New', absent: 'unchanged' } as const;

export function OpBadge({ op }: { op: RowOp }): ReactNode {
  return (
    <span className="op">
      <Badge tone={OP_TONES[op]}>{op}</Badge>
    </span>
  );
}

/** Old beside new, with what has changed marked. */
export function RowTable({ op, change }: { op: RowOp; change: RowChange }): ReactNode {
  if (op === 'truncate') return <p className="muted">Every row of the table was removed.</p>;
  const sides = [...(change.before ? [OLD] : []), ...(change.after ? [NEW] : [])];
  return (
    <>
      <PairTable title="Column" pairs={pairsOfRow(change)} sides={sides} />
      {op === 'update' && !change.before && (
        <p className="muted">
          The source sent no old values. PostgreSQL sends them for a table with <code>REPLICA IDENTITY FULL</code>.
        </p>
      )}
    </>
  );
}

interface Props {
  readonly change: TailChange;
  /** Stands at the end of its line. */
  readonly mark?: ReactNode;
  readonly onOpen?: () => void;
}

/** A change on one line, which opens to the whole row. It is an item of `<ul className="lines">`. */
export function ChangeRow({ change, mark, onOpen }: Props): ReactNode {
  const known = pairsOfRow(change).filter(({ before, after }) => before !== undefined || after !== undefined);
  const anyChanged = known.some(({ isChanged }) => isChanged);
  const rest = known.filter(({ isKey, isChanged }) => !isKey && (isChanged || !anyChanged));
  const summary = (
    <>
      <span className="muted">
        <Time at={change.committedAt} exact />
      </span>
      <OpBadge op={change.op} />
      <bdi className="change-table clipped">{change.table}</bdi>
      <PairLine pairs={[...known.filter(({ isKey }) => isKey), ...rest]} />
      {mark}
    </>
  );
  return (
    <li>
      <Disclosure summary={summary} onOpen={onOpen}>
        {() => <RowTable op={change.op} change={change} />}
      </Disclosure>
    </li>
  );
}
