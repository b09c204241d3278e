import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pair } from './pairs';
import { Value } from './value';

const MAX_SUMMED_UP = 6;

interface Side {
  readonly side: 'before' | 'after';
  readonly title: string;
  readonly absent: string;
}

export function PairTable(props: { title: string; pairs: readonly Pair[]; sides: readonly Side[] }): ReactNode {
  const { title, pairs, sides } = props;
  return (
    <table className="pairs">
      <thead>
        <tr>
          <th scope="col">{title}</th>
          {sides.map(({ side, title }) => (
            <th key={side} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {pairs.map((pair) => (
          <tr key={pair.name} data-changed={pair.isChanged || undefined}>
            <th scope="row">
              <bdi className="mono">{pair.name}</bdi>
              {pair.isKey && <KeyRound role="img" aria-label="key" />}
              {pair.isChanged && <span className="visually-hidden"> (changed)</span>}
              {pair.isShortened && <span className="value-absent"> start only</span>}
            </th>
            {sides.map(({ side, absent }) => (
              <td key={side} className={side}>
                <Value value={pair[side]} absent={absent} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** On one line: old beside new where a value has changed, and else the value. */
export function PairLine({ pairs, absent }: { pairs: readonly Pair[]; absent?: string }): ReactNode {
  return (
    <span className="pair-line clipped">
      {pairs.slice(0, MAX_SUMMED_UP).map(({ name, before, after, isChanged }) => (
        <span key={name}>
          <bdi className="muted">{name}</bdi>{' '}
          {isChanged ? (
            <>
              <del>
                <Value value={before} absent={absent} brief />
              </del>
              {' → '}
              <ins>
                <Value value={after} absent={absent} brief />
              </ins>
            </>
          ) : (
            <Value value={after === undefined ? before : after} absent={absent} brief />
          )}{' '}
        </span>
      ))}
      {pairs.length > MAX_SUMMED_UP && '…'}
    </span>
  );
}
