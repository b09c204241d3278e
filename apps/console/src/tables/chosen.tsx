import { formatCount, type JsonObject } from '@millrace/api-client';
import { Funnel, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import type { Selection } from './selection';

const MAX_CHIPS = 12;

interface Props {
  readonly selection: Selection;
  readonly onChange: (topic: JsonObject) => void;
  readonly onFind: (search: string) => void;
}

/** What is chosen, wherever in the list it is, and even if it is there no more. */
export function Chosen({ selection, onChange, onFind }: Props): ReactNode {
  const { entries } = selection;
  if (entries.length === 0) return null;
  return (
    <div className="row">
      <span className="field-label">Chosen</span>
      {entries.slice(0, MAX_CHIPS).map(({ name, filter }) => (
        <span key={name} className="table-chip">
          <button type="button" title="Find it in the list" onClick={() => onFind(name.replace(/"|\*$/g, ''))}>
            <span className="clipped">{name}</span>
            {filter && <Funnel role="img" aria-label="Filtered" />}
          </button>
          <button type="button" aria-label={`Remove ${name}`} onClick={() => onChange(selection.removing(name))}>
            <X />
          </button>
        </span>
      ))}
      {entries.length > MAX_CHIPS && <span className="muted">and {formatCount(entries.length - MAX_CHIPS)} more</span>}
      {entries.length > 1 && (
        <Button variant="quiet" small onClick={() => onChange(selection.cleared())}>
          Clear
        </Button>
      )}
    </div>
  );
}
