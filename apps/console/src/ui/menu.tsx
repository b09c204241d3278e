import type { LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { Button, type ButtonProps } from './button';
import './menu.css';

export interface MenuItem {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly danger?: boolean;
  readonly onSelect: () => void;
}

/** A button that opens a list of actions. */
export function Menu({ items, ...button }: ButtonProps & { items: readonly MenuItem[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector('button')?.focus(), [isOpen]);

  const close = (): void => {
    setOpen(false);
    opener.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const buttons = [...event.currentTarget.querySelectorAll('button')];
    const at = buttons.findIndex((item) => item === event.target);
    const next = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === 'Escape') close();
    if (next === undefined) return;
    event.preventDefault();
    buttons.at(next)?.focus();
  };
  return (
    <div className="menu" onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || setOpen(false)}>
      <Button ref={opener} aria-haspopup="menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} {...button} />
      {isOpen && (
        // Safari does not focus a button that is pressed, so the menu would close before the click.
        <div ref={list} role="menu" onKeyDown={onKeyDown} onMouseDown={(event) => event.preventDefault()}>
          {items.map(({ label, icon: Icon, danger, onSelect }) => (
            <button
              key={label}
              type="button"
              role="menuitem"
              tabIndex={-1}
              data-tone={danger ? 'bad' : 'neutral'}
              onClick={() => {
                close();
                onSelect();
              }}
            >
              <Icon />
              {label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
