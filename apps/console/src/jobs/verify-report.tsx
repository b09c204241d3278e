import {
  capitalized,
  counted,
  type Differences,
  formatCount,
  type Listener,
  type SampleKey,
  totalOf,
  VERDICTS,
  type VerifyResult,
} from '@millrace/api-client';
import { Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useMay } from '../api/session';
import { Value } from '../rows/value';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Facts } from '../ui/page';
import { type Column, Table } from '../ui/table';
import { RepairDialog } from './verify-dialog';

const MAX_SHOWN = 20;

type Compared = VerifyResult['tables'][number];

const COLUMNS: Column<Compared>[] = [
  { title: 'Source', cell: ({ table }) => table },
  { title: 'Destination', wideOnly: true, cell: ({ destination }) => destination },
  { title: 'Rows', kind: 'number', cell: ({ rows }) => formatCount(rows) },
  ...VERDICTS.map((verdict): Column<Compared> => ({
    title: capitalized(verdict),
    kind: 'number',
    cell: (table) => (
      <span className="toned" data-tone={table[verdict] > 0 ? 'bad' : 'neutral'}>
        {table.notChecked[verdict] ? 'not checked' : formatCount(table[verdict])}
      </span>
    ),
  })),
];

function Keys({ samples, count }: { samples: readonly SampleKey[]; count: number }): ReactNode {
  return (
    <ul className="sample-keys">
      {samples.map(({ table, key }, index) => (
        <li key={index}>
          <bdi>{table}</bdi>
          {Object.entries(key).map(([column, value]) => (
            <span key={column}>
              {' '}
              <bdi className="muted">{column}</bdi> <Value value={value} />
            </span>
          ))}
        </li>
      ))}
      {count > samples.length && <li className="muted">and {formatCount(count - samples.length)} more</li>}
    </ul>
  );
}

function Samples({ differences }: { differences: Differences }): ReactNode {
  const { samples } = differences;
  if (!samples || totalOf(differences) === 0) return null;
  const kinds = VERDICTS.filter((verdict) => differences[verdict] > 0);
  const facts = kinds.map(
    (kind) => [capitalized(kind), <Keys samples={samples[kind]} count={differences[kind]} />] as const,
  );
  return <Facts facts={Object.fromEntries(facts)} />;
}

export function VerifyReport({ listener, result }: { listener: Listener; result: VerifyResult }): ReactNode {
  const { tables, repair, failed, skipped } = result;
  const [isAsking, setAsking] = useState(false);
  const mayRepair = useMay('operator') && !repair && totalOf(result) > 0;
  const worstFirst = tables.toSorted((a, b) => totalOf(b) - totalOf(a));
  const differing = tables.filter((table) => totalOf(table) > 0).map(({ table }) => table);
  const unshown = [tables, failed, skipped].reduce((sum, { length }) => sum + Math.max(0, length - MAX_SHOWN), 0);
  return (
    <>
      {failed.slice(0, MAX_SHOWN).map(({ table, message, fix }) => (
        <Notice key={table} tone="bad" title={`${table} could not be compared`} fix={fix}>
          {message}
        </Notice>
      ))}
      {tables.length > 0 && (
        <div className="verify-tables">
          <Table
            label="Tables compared"
            columns={COLUMNS}
            rows={worstFirst.slice(0, MAX_SHOWN)}
            rowKey={({ table }) => table}
          />
        </div>
      )}
      {repair && totalOf(repair.remaining) > 0 && (
        <Notice tone="bad" title={`${counted(totalOf(repair.remaining), 'row')} could not be mended`}>
          {repair.why.join('\n')}
        </Notice>
      )}
      <Samples differences={repair?.remaining ?? result} />
      {skipped.slice(0, MAX_SHOWN).map(({ table, why }) => (
        <p key={table} className="muted">
          {table} was passed over. {why}
        </p>
      ))}
      {unshown > 0 && <p className="muted">The job’s result in the API has {counted(unshown, 'more table')}.</p>}
      {mayRepair && (
        <div>
          <Button small variant="primary" icon={Wrench} onClick={() => setAsking(true)}>
            Repair…
          </Button>
        </div>
      )}
      {isAsking && <RepairDialog listener={listener} tables={differing} onClose={() => setAsking(false)} />}
    </>
  );
}
