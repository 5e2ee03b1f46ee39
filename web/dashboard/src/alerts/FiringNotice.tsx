import { useCatalogue } from "../api/catalogue";
import { t } from "../language/translate";
import { wording } from "../language/wording";
import { isOpen, sourceOf, useAlerts } from "./queries";

export function FiringNotice() {
  const catalogue = useCatalogue();
  const open = useAlerts().data?.incidents.filter(isOpen) ?? [];
  // The demo's incidents are not to alarm someone who looks at real turns.
  const real = open.filter((incident) => sourceOf(incident) !== "simulated");
  if (real.length === 0) return null;
  return (
    <aside className="notice error row spread" aria-label={t("Firing alerts")}>
      <p>
        <strong>{t("Firing:")}</strong>{" "}
        {real.map((incident) => wording.incident(incident, catalogue).title).join("; ")}
      </p>
      <a className="notice-link" href="#alerts">
        {t("See alerts")}
      </a>
    </aside>
  );
}
