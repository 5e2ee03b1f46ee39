import { useEffect, useRef, useState } from "react";
import { DATA_KEY } from "./queries";
import { queryClient } from "./queryClient";

/** Resting twice as long as a refresh took keeps one dashboard to a third of a collector's time. */
const REST_PER_WORK = 2;

/** Rest is put off until this much is owed, so that a turn or two in a row show at once. */
const MOST_REST_OWED_MS = 10_000;

/** A relative range slides, and a failed query deserves another try, even when no turn arrives. */
const QUIET_REFRESH_MS = 30_000;

const data = { queryKey: [DATA_KEY] };

/** When all the refreshes so far, and the rest owed for them, will be over. */
let restedAt = 0;

/** Refetches what is on screen whenever the collector's revision changes, or it comes back. */
export function useLiveRefresh(revision: string, isOffline: boolean) {
  const shown = useRef<string | null>(revision);
  const [busy, setBusy] = useState(false);

  useEffect(() => {
    if (isOffline) shown.current = null;
    if (busy || isOffline) return;
    const start = () => {
      shown.current = revision;
      setBusy(true);
      refreshAndRest().finally(() => setBusy(false));
    };
    if (shown.current !== revision) return start();

    const timer = setInterval(() => document.hidden || start(), QUIET_REFRESH_MS);
    return () => clearInterval(timer);
  }, [revision, busy, isOffline]);
}

async function refreshAndRest() {
  // An answer already on its way may predate the revision, so let it land and then ask again.
  await queryClient.refetchQueries({ ...data, fetchStatus: "fetching" }, { cancelRefetch: false });

  const started = performance.now();
  await queryClient.invalidateQueries(data);
  const ended = performance.now();
  restedAt = Math.max(restedAt, started) + (ended - started) * (1 + REST_PER_WORK);
  const rest = Math.max(restedAt - ended - MOST_REST_OWED_MS, 0);
  await new Promise((resolve) => setTimeout(resolve, rest));
}
