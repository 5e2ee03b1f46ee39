import { Link } from "../address/Link";
import { useScopeLinks } from "./scope";

export function SimulatedNotice({ realPath }: { realPath: string }) {
  const { page } = useScopeLinks();
  const real = page(realPath, { source: "user", from: undefined, to: undefined, filters: [] });
  return (
    <aside className="notice row spread" aria-label="Simulated data">
      <p>
        <strong>Simulated data.</strong>
        <span className="wide-only"> Nobody really waited for these turns.</span>
      </p>
      <Link className="notice-link" href={real}>
        See real turns
      </Link>
    </aside>
  );
}
