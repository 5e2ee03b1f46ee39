// The address bar holds the state of every view, so any view can be shared and Back undoes a step.

import { createStore } from "../ui/createStore";
import { type Params, toSearch } from "./params";

const current = createStore(location.href);
addEventListener("popstate", () => current.set(location.href));

export function useAddress() {
  const { pathname, search, searchParams } = new URL(current.use());
  return {
    path: pathname,
    params: searchParams,
    /** This page with some parameters changed. */
    hrefWith: (changes: Params) => pathname + toSearch(changes, search),
  };
}

export function navigate(href: string, { replace = false } = {}) {
  const target = new URL(href, location.href);
  if (target.href === location.href) return;

  const leavesPage = target.pathname !== location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", target);
  current.set(location.href);
  if (leavesPage) {
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }
}
