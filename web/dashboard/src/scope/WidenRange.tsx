import { Link } from "../address/Link";
import { t } from "../language/translate";
import { useScope, useScopeLinks } from "./scope";

const WIDEST_FROM = "-30d";

export function WidenRange() {
  const { from, to } = useScope();
  const { rescoped } = useScopeLinks();
  if (from === WIDEST_FROM && !to) return null;
  return (
    <Link className="button" href={rescoped({ from: WIDEST_FROM, to: undefined })}>
      {t("Show the last 30 days")}
    </Link>
  );
}
