import { createKeptStore } from '../ui/store';

/** `light` or `dark`; null follows the system. */
export const theme = createKeptStore('millrace.theme');

export function followTheme(): void {
  const apply = (): void => void (document.documentElement.dataset.theme = theme.get() ?? 'system');
  theme.subscribe(apply);
  apply();
}
