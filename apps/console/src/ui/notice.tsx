import { CircleCheck, Info, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { faultsOf } from '../api/faults';
import type { Tone } from './badge';
import './notice.css';

export const TONE_ICONS = { neutral: Info, info: Info, good: CircleCheck, warn: TriangleAlert, bad: OctagonAlert };

interface Props {
  readonly tone?: Tone;
  readonly title?: ReactNode;
  readonly fix?: ReactNode;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

/** Something to know: what it is, and how to mend it. */
export function Notice({ tone = 'info', title, fix, actions, children }: Props): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone}>
      <Icon />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
        {fix && (
          <p className="notice-fix">
            <strong>Fix</strong> <span>{fix}</span>
          </p>
        )}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Each fault of a failed call, with its fix. Without an error it shows nothing. */
export function ErrorNotice({ error, actions }: { error: unknown; actions?: ReactNode }): ReactNode {
  if (!error) return null;
  return (
    <div className="stack tight" role="alert">
      {faultsOf(error).map(({ detail, fix }, index) => (
        <Notice key={index} tone="bad" fix={fix} actions={index === 0 && actions}>
          {detail}
        </Notice>
      ))}
    </div>
  );
}
