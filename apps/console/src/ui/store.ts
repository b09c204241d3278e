export interface Store<Value> {
  readonly get: () => Value;
  readonly set: (value: Value) => void;
  readonly subscribe: (onChange: () => void) => () => void;
}

/** A value outside React, for `useSyncExternalStore`. */
export function createStore<Value>(initial: Value): Store<Value> {
  let current = initial;
  const subscribers = new Set<() => void>();
  return {
    get: () => current,
    set: (value) => {
      current = value;
      for (const onChange of subscribers) onChange();
    },
    subscribe: (onChange) => {
      subscribers.add(onChange);
      return () => subscribers.delete(onChange);
    },
  };
}

/** A text that the browser keeps, and shares among its tabs. */
export function createKeptStore(key: string): Store<string | null> {
  const store = createStore(localStorage.getItem(key));
  addEventListener('storage', () => store.set(localStorage.getItem(key)));
  return {
    ...store,
    set: (value) => {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      store.set(value);
    },
  };
}
