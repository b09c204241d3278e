import { ChevronLeft, type LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import './page.css';

interface PageProps {
  readonly title: string;
  readonly badge?: ReactNode;
  readonly lead?: ReactNode;
  readonly back?: { readonly href: string; readonly label: string };
  readonly actions?: ReactNode;
  /** For a form. */
  readonly narrow?: boolean;
  readonly children: ReactNode;
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · Millrace`), [title]);
}

export function Page({ title, badge, lead, back, actions, narrow, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className={narrow ? 'page narrow stack' : 'page stack'}>
      <header className="page-head">
        <div>
          {back && (
            <Link href={back.href} className="page-back">
              <ChevronLeft />
              <span className="clipped">{back.label}</span>
            </Link>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  readonly title?: ReactNode;
  readonly lead?: ReactNode;
  readonly actions?: ReactNode;
  /** Its content reaches its edges, as a table's should. */
  readonly flush?: boolean;
  readonly children: ReactNode;
}

export function Card({ title, lead, actions, flush, children }: CardProps): ReactNode {
  return (
    <section className="card">
      {(title ?? actions) && (
        <div className="card-head row apart">
          <div>
            {title && <h2>{title}</h2>}
            {lead && <p className="muted">{lead}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </div>
      )}
      <div className={flush ? 'card-flush' : 'card-body stack'}>{children}</div>
    </section>
  );
}

/** Terms and their values. One without a value is left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, ReactNode>> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => Boolean(value) || value === 0);
  return (
    <dl className="facts">
      {known.map(([term, value]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly action?: ReactNode;
  readonly children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty-state">
      <span>
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}
