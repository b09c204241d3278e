import { type DeadLetter, formatBytes, rowsOfLetter } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { useMay } from '../api/session';
import { OpBadge, RowTable } from '../rows/change-row';
import { Value } from '../rows/value';
import { Disclosure } from '../ui/disclosure';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';

function LetterRow({ letter }: { letter: DeadLetter }): ReactNode {
  const { op, row, before, bytes } = letter;
  if (!useMay('operator')) return <p className="muted">The row and the reason are shown to operators and admins.</p>;
  if (!row && op !== 'truncate')
    return (
      <p className="muted">At {formatBytes(bytes)}, the row is too large for this page. It can still be replayed.</p>
    );
  const columns = Object.keys({ ...row, ...before });
  return <RowTable op={op} change={{ columns, ...rowsOfLetter(letter) }} />;
}

interface Props {
  readonly letter: DeadLetter;
  readonly startsOpen: boolean;
  readonly isChosen: boolean;
  readonly onChoose: (isChosen: boolean) => void;
}

export function DeadLetterItem({ letter, startsOpen, isChosen, onChoose }: Props): ReactNode {
  const { id, op, table, code, reason, fix, savedAt, row } = letter;
  // It is most often the key, and tells one letter from the next.
  const first = Object.entries(row ?? {}).at(0);
  const summary = (
    <>
      <OpBadge op={op} />
      <bdi className="change-table clipped">{table}</bdi>
      <span className="pair-line clipped">
        {first && (
          <span>
            <bdi className="muted">{first[0]}</bdi> <Value value={first[1]} brief />
          </span>
        )}{' '}
        {reason ?? code}
      </span>
      <span className="last">
        <Time at={savedAt} />
      </span>
    </>
  );
  return (
    <li className="dead-letter">
      {useMay('operator') && (
        <label>
          <input type="checkbox" checked={isChosen} onChange={({ target }) => onChoose(target.checked)} />
          <span className="visually-hidden">Choose dead letter {id}</span>
        </label>
      )}
      <Disclosure summary={summary} startsOpen={startsOpen}>
        {() => (
          <>
            <Notice tone="warn" fix={fix}>
              {reason} <code className="muted small">{code}</code>
            </Notice>
            <LetterRow letter={letter} />
          </>
        )}
      </Disclosure>
    </li>
  );
}
