// The address bar holds the state of every view, so any view can be shared and Back undoes a step.

import { createStore } from "../ui/createStore";
import { type Params, toSearch } from "./params";

const current = createStore(location.href);
addEventListener("popstate", () => current.set(location.href));

export function useAddress() {
  const { pathname, search, searchParams } = new URL(current.use());
  // In a link, a path that begins with two slashes would name another host.
  const path = pathname.replace(/^\/+/, "/");
  return {
    path,
    params: searchParams,
    /** This page with some parameters changed. */
    hrefWith: (changes: Params) => path + toSearch(changes, search),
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
