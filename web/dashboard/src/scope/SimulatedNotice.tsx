import { Link } from "../address/Link";
import { GAP, t } from "../language/translate";
import { useScopeLinks } from "./scope";

export function SimulatedNotice({ realPath }: { realPath: string }) {
  const { page } = useScopeLinks();
  const real = page(realPath, { source: "user", from: undefined, to: undefined, filters: [] });
  return (
    <aside className="notice row spread" aria-label={t("Simulated data")}>
      <p>
        <strong>{t("Simulated data.")}</strong>
        <span className="wide-only">
          {GAP}
          {t("Nobody really waited for these turns.")}
        </span>
      </p>
      <Link className="notice-link" href={real}>
        {t("See real turns")}
      </Link>
    </aside>
  );
}
