import { ChevronDown, LogOut, Moon, Sun, SunMoon } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { Link, useLocation } from 'wouter';
import { signOut, useMay, useMe } from '../api/session';
import { Menu } from '../ui/menu';
import logo from './logo.svg';
import { theme } from './theme';

const SECTIONS = [
  { href: '/', label: 'Overview', covers: /^\/(listeners\/|new$|$)/ },
  { href: '/syncs', label: 'Syncs', covers: /^\/syncs/ },
  { href: '/connections', label: 'Connections', covers: /^\/(connections|new\/connection)/ },
  { href: '/topics', label: 'Topics', covers: /^\/topics/ },
  { href: '/tokens', label: 'Tokens', covers: /^\/tokens/, forAdmins: true },
  { href: '/changes', label: 'Changes', covers: /^\/changes/ },
];

const THEMES = [
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
  { value: null, label: 'As the system', icon: SunMoon },
];

function Sections(): ReactNode {
  const [location] = useLocation();
  const isAdmin = useMay('admin');
  return (
    <nav aria-label="Main">
      {SECTIONS.filter(({ forAdmins }) => isAdmin || !forAdmins).map(({ href, label, covers }) => (
        <Link key={href} href={href} aria-current={covers.test(location) ? 'page' : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

function ThemeMenu(): ReactNode {
  const chosen = useSyncExternalStore(theme.subscribe, theme.get);
  const items = THEMES.map(({ value, ...item }) => ({ ...item, onSelect: () => theme.set(value) }));
  const icon = THEMES.find(({ value }) => value === chosen)?.icon;
  return <Menu variant="quiet" icon={icon ?? SunMoon} aria-label="Theme" title="Theme" data-icon-only items={items} />;
}

function UserMenu(): ReactNode {
  const { name, role } = useMe();
  return (
    <Menu variant="quiet" items={[{ label: 'Sign out', icon: LogOut, onSelect: () => void signOut() }]}>
      <span className="visually-hidden">Signed in as</span>
      <span className="user-name clipped">{name}</span>
      {name !== role && <span className="small">{role}</span>}
      <ChevronDown />
    </Menu>
  );
}

export function TopBar({ isSignedIn }: { isSignedIn: boolean }): ReactNode {
  return (
    <header className="top-bar">
      <div>
        <Link href="/" className="brand">
          <img src={logo} alt="" />
          Millrace
        </Link>
        {isSignedIn && <Sections />}
        <div className="top-bar-end">
          <ThemeMenu />
          {isSignedIn && <UserMenu />}
        </div>
      </div>
    </header>
  );
}
