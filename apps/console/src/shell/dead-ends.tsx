import type { Role } from '@millrace/contracts';
import { Compass, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMay, useMe } from '../api/session';
import { LinkButton } from '../ui/button';
import { EmptyState, useTitle } from '../ui/page';

const HOME = <LinkButton href="/">Go to the overview</LinkButton>;

export function NotFound({ children = 'There is no page at this address.' }: { children?: ReactNode }): ReactNode {
  useTitle('Not found');
  return (
    <div className="page">
      <EmptyState icon={Compass} title="Not found" action={HOME}>
        {children}
      </EmptyState>
    </div>
  );
}

/** For a page that a lesser role is not offered, and may still have a link to. */
export function Needs({ role, children }: { role: Role; children: ReactNode }): ReactNode {
  const me = useMe();
  if (useMay(role)) return children;
  return (
    <div className="page">
      <EmptyState icon={Lock} title={`This needs the role ${role}`} action={HOME}>
        You are signed in as “{me.name}”, with the role {me.role}.
      </EmptyState>
    </div>
  );
}
