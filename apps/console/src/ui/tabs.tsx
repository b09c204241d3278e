import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import './tabs.css';

export interface Tab {
  readonly href: string;
  readonly label: ReactNode;
}

/** Each tab has an address of its own. For a switch within a page, use `Choices` as a strip. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }): ReactNode {
  const [location] = useLocation();
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ href, label }) => (
        <Link key={href} href={href} aria-current={href === location ? 'page' : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}
