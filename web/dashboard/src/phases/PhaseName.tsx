import { useCatalogue } from "../api/catalogue";
import { phaseFill } from "./phases";

export function PhaseName({ name }: { name: string }) {
  const { title, meaning } = useCatalogue().metric(name);
  return (
    <span title={meaning}>
      <span className="swatch" style={{ background: phaseFill(name) }} />
      {title}
    </span>
  );
}
