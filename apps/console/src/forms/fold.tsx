import { isWithin } from '@millrace/contracts';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useFaults } from './form';

interface Props {
  readonly title: string;
  /** Beside the title while it is closed. */
  readonly note?: string;
  /** Of the fields inside. It opens when one has a fault. */
  readonly paths?: readonly string[];
  readonly startsOpen?: boolean;
  readonly children: ReactNode;
}

export function Fold({ title, note, paths = [], startsOpen = false, children }: Props): ReactNode {
  const fault = useFaults().find(({ path }) => paths.some((parent) => isWithin(path, parent)));
  const [isOpen, setOpen] = useState(startsOpen || fault !== undefined);
  const [answered, setAnswered] = useState(fault);
  if (fault && fault !== answered) {
    setAnswered(fault);
    setOpen(true);
  }
  return (
    <div className="fold">
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight />
        {title}
        {note && !isOpen && (
          <span className="muted clipped" aria-hidden>
            {note}
          </span>
        )}
      </button>
      {isOpen && <div className="stack">{children}</div>}
    </div>
  );
}
