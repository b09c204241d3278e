import { Check, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';

const NEAR_END_PX = 600;
const STEPS: Partial<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  Home: -Infinity,
  End: Infinity,
};

export interface Option {
  readonly key: string;
  readonly label: ReactNode;
  readonly note: string;
  readonly isChosen: boolean;
  readonly hasObstacle?: boolean;
  /** It stands for all those that follow it. */
  readonly isHeading?: boolean;
  readonly toggle: () => void;
}

interface Props {
  readonly options: readonly Option[];
  readonly takesMany: boolean;
  readonly activeKey: string | undefined;
  readonly onActivate: (key: string) => void;
  readonly onNearEnd: () => void;
}

/** One stop for Tab, however long it is: the arrows move, and Space picks. */
export function TableList({ options, takesMany, activeKey, onActivate, onNearEnd }: Props): ReactNode {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const at = options.findIndex(({ key }) => key === activeKey);
  useEffect(() => {
    if (document.activeElement === list.current) list.current?.children[at]?.scrollIntoView({ block: 'nearest' });
  }, [at]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step !== undefined) onActivate(options[Math.min(Math.max(at + step, 0), options.length - 1)].key);
    else if (event.key === ' ' || event.key === 'Enter') options[at]?.toggle();
    else return;
    event.preventDefault();
  };
  return (
    <div
      ref={list}
      className="table-list"
      role="listbox"
      aria-label="Tables"
      aria-multiselectable={takesMany}
      aria-activedescendant={at < 0 ? undefined : `${id}-${at}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onFocus={({ target }) => at < 0 && target.matches(':focus-visible') && onActivate(options[0].key)}
      onScroll={({ currentTarget: box }) =>
        box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX && onNearEnd()
      }
    >
      {options.map(({ key, label, note, isChosen, hasObstacle, isHeading, toggle }, index) => (
        <div
          key={key}
          id={`${id}-${index}`}
          role="option"
          aria-selected={isChosen}
          data-active={index === at || undefined}
          data-heading={isHeading}
          onClick={({ target }) => {
            onActivate(key);
            // A click on one that is chosen shows its columns, and only its box lets it go.
            if (!isChosen || isHeading || (target as Element).closest('.tick')) toggle();
          }}
        >
          <span className="tick">
            <span>{isChosen && <Check />}</span>
          </span>
          <span className="clipped">{label}</span>
          <span className={hasObstacle ? 'small toned' : 'small muted'} data-tone="warn">
            {hasObstacle && <TriangleAlert />}
            {note}
          </span>
        </div>
      ))}
    </div>
  );
}
