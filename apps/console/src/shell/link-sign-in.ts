import { signInWithCode } from '../api/session';
import { createStore } from '../ui/store';

/** What became of the code in the address. */
export const linkSignIn = createStore<{ readonly isPending: boolean; readonly error?: unknown }>({ isPending: false });

function takeCode(): void {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (!code) return;
  history.replaceState(null, '', location.pathname + location.search);
  linkSignIn.set({ isPending: true });
  signInWithCode(code).then(
    () => linkSignIn.set({ isPending: false }),
    (error: unknown) => linkSignIn.set({ isPending: false, error }),
  );
}

export function signInByLinks(): void {
  takeCode();
  // A link that is pasted into an open console loads nothing.
  addEventListener('hashchange', takeCode);
}
