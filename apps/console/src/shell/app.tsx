import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react';
import { useLocation } from 'wouter';
import { api, sessionToken } from '../api/client';
import { hasStatus } from '../api/faults';
import { ME, queryClient, useLive } from '../api/queries';
import { MeContext } from '../api/session';
import { Loading, useLastError } from '../ui/loaded';
import { Toasts } from '../ui/toast';
import { CrashGuard } from './crash-guard';
import { linkSignIn } from './link-sign-in';
import { Outage } from './outage';
import { Routes } from './routes';
import { SignIn } from './sign-in';
import { TopBar } from './top-bar';
import './shell.css';

const ME_EVERY_MS = 5000;

export function App(): ReactNode {
  const token = useSyncExternalStore(sessionToken.subscribe, sessionToken.get);
  const link = useSyncExternalStore(linkSignIn.subscribe, linkSignIn.get);
  if (link.isPending) return <Loading>Signing in…</Loading>;
  return token ? <SignedIn key={token} /> : <SignIn linkError={link.error} />;
}

function SignedIn(): ReactNode {
  const query = useLive(ME, (options) => api.me(options), ME_EVERY_MS);
  const { data: me, refetch } = query;
  const error = useLastError(query);
  const isOver = hasStatus(error, 401);
  const isDown = error !== null && !isOver;
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    // A link that failed does not matter to someone who was signed in already.
    linkSignIn.set({
      isPending: false,
      error: isOver ? new Error('Your session has ended. Sign in again.') : undefined,
    });
    if (isOver) sessionToken.set(null);
  }, [isOver]);
  useEffect(() => {
    if (!isDown) return;
    return () => void queryClient.refetchQueries({ predicate: ({ state }) => state.error !== null });
  }, [isDown]);
  useEffect(() => {
    // A link that was followed is gone, and the keyboard would start again from the top bar.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [location]);

  return (
    <MeContext value={me ?? null}>
      <button type="button" className="button skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <TopBar isSignedIn={me !== undefined} />
      <main ref={main} tabIndex={-1}>
        {isDown ? <Outage error={error} retry={refetch} /> : !me && <Loading />}
        {/* Hidden and not removed, so that a half-filled form outlives an outage. */}
        <div hidden={isDown}>
          <CrashGuard location={location}>{me && <Routes />}</CrashGuard>
        </div>
      </main>
      <Toasts />
    </MeContext>
  );
}
