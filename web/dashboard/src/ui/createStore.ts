import { useSyncExternalStore } from "react";

/** A value that lives outside React and that components can follow. */
export function createStore<T>(initial: T) {
  let value = initial;
  const listeners = new Set<() => void>();

  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  return {
    use: () => useSyncExternalStore(subscribe, () => value),
    set(next: T) {
      value = next;
      for (const listener of listeners) listener();
    },
  };
}
