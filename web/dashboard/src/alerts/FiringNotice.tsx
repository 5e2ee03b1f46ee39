import { isOpen, sourceOf, useAlerts } from "./queries";

export function FiringNotice() {
  const open = useAlerts().data?.incidents.filter(isOpen) ?? [];
  // The demo's incidents are not to alarm someone who looks at real turns.
  const real = open.filter((incident) => sourceOf(incident) !== "simulated");
  if (real.length === 0) return null;
  return (
    <aside className="notice error row spread" aria-label="Firing alerts">
      <p>
        <strong>Firing:</strong> {real.map(({ title }) => title).join("; ")}
      </p>
      <a className="notice-link" href="#alerts">
        See alerts
      </a>
    </aside>
  );
}
