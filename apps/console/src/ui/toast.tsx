import { X } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { faultsOf } from '../api/faults';
import { IconButton } from './button';
import { TONE_ICONS } from './notice';
import { createStore } from './store';
import './toast.css';

interface Toast {
  readonly id: number;
  readonly tone: 'good' | 'bad';
  readonly text: string;
}

const SHOWN_MS = 5000;
const MAX_SHOWN = 3;
const toasts = createStore<readonly Toast[]>([]);
let lastId = 0;

const dismiss = (id: number): void => toasts.set(toasts.get().filter((toast) => toast.id !== id));

function show(tone: Toast['tone'], text: string): number {
  toasts.set([...toasts.get(), { id: ++lastId, tone, text }].slice(-MAX_SHOWN));
  return lastId;
}

export const clearToasts = (): void => toasts.set([]);

export function toast(text: string): void {
  setTimeout(dismiss, SHOWN_MS, show('good', text));
}

/** It stays until it is dismissed, since it has a fix to read. */
export function toastError(error: unknown): void {
  const faults = faultsOf(error).map(({ detail, fix }) => `${detail} ${fix ?? ''}`);
  show('bad', faults.join('\n'));
}

export function Toasts(): ReactNode {
  const shown = useSyncExternalStore(toasts.subscribe, toasts.get);
  return (
    <div className="toasts" aria-live="polite">
      {shown.map(({ id, tone, text }) => {
        const Icon = TONE_ICONS[tone];
        return (
          <div key={id} className="toast" data-tone={tone}>
            <Icon />
            <p>{text}</p>
            <IconButton icon={X} label="Dismiss" small onClick={() => dismiss(id)} />
          </div>
        );
      })}
    </div>
  );
}
