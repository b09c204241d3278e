import type { ReactNode } from 'react';
import './progress.css';

/** `share` runs from 0 to 1, and is null while the whole is unknown. */
export function Progress({ label, share }: { label: string; share: number | null }): ReactNode {
  const percent = share === null ? undefined : Math.floor(share * 100);
  return (
    <div className="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <div style={percent === undefined ? undefined : { width: `${percent}%` }} />
    </div>
  );
}
