import './styles/tokens.css';
import './styles/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { sessionToken } from './api/client';
import { queryClient } from './api/queries';
import { App } from './shell/app';
import { signInByLinks } from './shell/link-sign-in';
import { useExactLocation } from './shell/location';
import { followTheme } from './shell/theme';
import { clearToasts } from './ui/toast';

followTheme();
signInByLinks();

// What one user was shown must not reach the next.
let shownTo = sessionToken.get();
sessionToken.subscribe(() => {
  if (shownTo === sessionToken.get()) return;
  shownTo = sessionToken.get();
  queryClient.clear();
  clearToasts();
});

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Router hook={useExactLocation}>
      <App />
    </Router>
  </QueryClientProvider>,
);
