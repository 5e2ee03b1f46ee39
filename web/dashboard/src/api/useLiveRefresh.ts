import { useEffect, useRef, useState } from "react";
import { DATA_KEY } from "./queries";
import { queryClient } from "./queryClient";

/** Resting twice as long as a refresh took keeps one dashboard to a third of a collector's time. */
const REST_PER_WORK = 2;

/** A relative range slides, and a failed query deserves another try, even when no turn arrives. */
const QUIET_REFRESH_MS = 30_000;

const data = { queryKey: [DATA_KEY] };

/** Refetches what is on screen whenever the collector's revision changes. */
export function useLiveRefresh(revision: string) {
  const shown = useRef(revision);
  const [busy, setBusy] = useState(false);

  useEffect(() => {
    if (busy) return;
    const start = () => {
      shown.current = revision;
      setBusy(true);
      refreshAndRest().finally(() => setBusy(false));
    };
    if (shown.current !== revision) return start();

    const timer = setInterval(() => document.hidden || start(), QUIET_REFRESH_MS);
    return () => clearInterval(timer);
  }, [revision, busy]);
}

async function refreshAndRest() {
  // An answer already on its way may predate the revision, so let it land and then ask again.
  await queryClient.refetchQueries({ ...data, fetchStatus: "fetching" }, { cancelRefetch: false });

  const started = performance.now();
  await queryClient.invalidateQueries(data);
  const rest = (performance.now() - started) * REST_PER_WORK;
  await new Promise((resolve) => setTimeout(resolve, rest));
}
