import type { ReactNode } from 'react';
import './badge.css';

export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

export function Badge(props: { tone?: Tone; dot?: boolean; children: ReactNode }): ReactNode {
  const { tone = 'neutral', dot, children } = props;
  return (
    <span className={dot ? 'badge dotted' : 'badge'} data-tone={tone}>
      {children}
    </span>
  );
}
