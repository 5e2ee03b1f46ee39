import { Link } from "../address/Link";
import type { Source } from "../api/types";
import { t } from "../language/translate";
import { useScope, useScopeLinks } from "./scope";

const TITLES: Record<Source, string> = {
  user: t("Real users"),
  probe: t("Probes"),
  simulated: t("Simulated"),
};

export function SourceSwitch({ sources }: { sources: Source[] }) {
  const { source: current = "user" } = useScope();
  const { rescoped } = useScopeLinks();
  const others = sources.filter((source) => source !== "user");
  if (others.length === 0) return null;

  return (
    <nav className="choices source-switch" aria-label={t("Source")}>
      {["user" as const, ...others].map((source) => (
        <Link
          key={source}
          className="choice"
          href={rescoped({ source, filters: [] })}
          aria-current={source === current}
        >
          {TITLES[source]}
        </Link>
      ))}
    </nav>
  );
}
