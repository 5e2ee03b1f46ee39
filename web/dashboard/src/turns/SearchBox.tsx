import { useEffect, useState } from "react";
import { navigate, useAddress } from "../address/address";
import { t } from "../language/translate";

const TYPING_PAUSE_MS = 250;

export function SearchBox() {
  const { params, hrefWith } = useAddress();
  const searched = params.get("q") ?? "";
  /** What was typed and has not reached the address yet. */
  const [draft, setDraft] = useState<string>();
  const href = draft !== undefined && hrefWith({ q: draft || undefined, offset: undefined });

  useEffect(() => {
    if (!href) return;
    const timer = setTimeout(() => {
      // One search is one step back, however many pauses it was typed with.
      navigate(href, { replace: searched !== "" });
      setDraft(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [href, searched]);

  return (
    <input
      className="field turns-search"
      type="search"
      aria-label={t("Search turns")}
      placeholder={t("Search by session, user, trace or turn id")}
      spellCheck={false}
      value={draft ?? searched}
      onChange={(event) => setDraft(event.target.value)}
    />
  );
}
