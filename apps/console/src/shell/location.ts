import { route } from '@millrace/api-client';
import { type BaseLocationHook, useParams } from 'wouter';
import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

/** The router decodes a path in part, which would confuse the names `a/b` and `a%2Fb`. This undoes that. */
export const useExactLocation: BaseLocationHook = () => [usePathname().replaceAll('%', '%25'), navigate];

/** The `:name` of the route. */
export function useName(): string {
  const { name = '' } = useParams();
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** A text that is kept in the address, so that a view can be linked to and survives going back. */
export function useQueryParameter(key: string): [string, (value: string) => void] {
  const set = (value: string): void => {
    const url = new URL(location.href);
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
    navigate(url, { replace: true });
  };
  return [new URLSearchParams(useSearch()).get(key) ?? '', set];
}

export const listenerPath = (name: string): string => route`/listeners/${name}`;
export const connectionPath = (name: string): string => route`/connections/${name}`;
export const syncPath = (name: string): string => route`/syncs/${name}`;
