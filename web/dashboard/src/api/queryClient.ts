import { QueryCache, QueryClient } from "@tanstack/react-query";
import { createStore } from "../ui/createStore";
import { hasStatus } from "./request";

/** Set by a 401 from any route. */
export const loginNeeded = createStore(false);

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error) => {
      if (hasStatus(error, 401)) loginNeeded.set(true);
    },
  }),
  defaultOptions: {
    // `useLiveRefresh` decides when to ask again. A collector on localhost also works offline.
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});
