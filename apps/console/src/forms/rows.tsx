import { Plus, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button, IconButton } from '../ui/button';

const PAGE = 50;

interface Props {
  readonly label: string;
  readonly count: number;
  readonly max?: number;
  readonly row: (index: number) => ReactNode;
  readonly onAdd: () => void;
  readonly onRemove: (index: number) => void;
}

/** The rows of a list or a map, with buttons to add and remove one. The focus follows. */
export function Rows({ label, count, max = Infinity, row, onAdd, onRemove }: Props): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const adder = useRef<HTMLButtonElement>(null);
  const [limit, setLimit] = useState(PAGE);
  const [additions, setAdditions] = useState(0);
  // Rows keep state of their own, which must not pass to the next when one is removed.
  const [removals, setRemovals] = useState(0);
  useEffect(() => {
    if (additions > 0) list.current?.lastElementChild?.querySelector<HTMLElement>('.control')?.focus();
  }, [additions]);

  const add = (): void => {
    if (count >= max) return;
    onAdd();
    setLimit(Math.max(limit, count + 1));
    setAdditions(additions + 1);
  };
  const remove = (index: number): void => {
    onRemove(index);
    setRemovals(removals + 1);
    adder.current?.focus();
  };
  return (
    <div className="stack tight">
      <div ref={list} key={removals} className="stack tight" hidden={count === 0}>
        {Array.from({ length: Math.min(count, limit) }, (_, index) => (
          <div key={index} className="with-buttons form-row">
            <div>{row(index)}</div>
            <IconButton icon={X} label={`Remove ${label} ${index + 1}`} onClick={() => remove(index)} />
          </div>
        ))}
      </div>
      <div className="row">
        {count > limit ? (
          <Button ref={adder} small onClick={() => setLimit(limit + PAGE)}>
            Show more of the {count}
          </Button>
        ) : (
          <Button ref={adder} small icon={Plus} aria-label={`Add to ${label}`} disabled={count >= max} onClick={add}>
            Add
          </Button>
        )}
      </div>
    </div>
  );
}
