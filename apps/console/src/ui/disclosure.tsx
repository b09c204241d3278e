import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import './disclosure.css';

interface Props {
  readonly summary: ReactNode;
  readonly startsOpen?: boolean;
  readonly onOpen?: () => void;
  /** Called only while it is open. */
  readonly children: () => ReactNode;
}

/** A line of a list, which opens. It belongs in an `li` of a list with the class `lines`. */
export function Disclosure({ summary, startsOpen = false, onOpen, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details
      className="disclosure"
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => {
        setOpen(open);
        if (open) onOpen?.();
      }}
    >
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {isOpen && <div className="stack">{children()}</div>}
    </details>
  );
}
