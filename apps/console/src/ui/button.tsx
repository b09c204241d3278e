import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import './button.css';

interface Look {
  readonly variant?: 'plain' | 'primary' | 'quiet' | 'danger';
  readonly small?: boolean;
  readonly icon?: LucideIcon;
}

export type ButtonProps = Look & ComponentProps<'button'> & { readonly busy?: boolean };

const classOf = ({ variant = 'plain', small }: Look): string => `button ${variant}${small ? ' compact' : ''}`;

/** While `busy` it ignores presses, and keeps the focus that `disabled` would drop. */
export function Button({ variant, small, icon: Icon, busy, children, onClick, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={classOf({ variant, small })}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button variant="quiet" aria-label={label} title={label} data-icon-only {...rest} />;
}

export function LinkButton(props: Look & { href: string; children: ReactNode }): ReactNode {
  const { href, icon: Icon, children } = props;
  return (
    <Link href={href} className={classOf(props)}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
