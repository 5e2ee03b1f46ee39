import { Link } from "../address/Link";
import { useFeltSlow } from "../api/queries";
import { t } from "../language/translate";
import { useScopeLinks } from "../scope/scope";
import { Panel } from "../ui/Panel";
import { FeltSlowTable } from "./FeltSlowTable";

const LATEST = 5;

/** The latest few, and nothing where nobody has marked a turn. */
export function FeltSlow() {
  const { data } = useFeltSlow({ limit: LATEST });
  const { page } = useScopeLinks();
  if (!data?.total) return null;
  return (
    <Panel
      title={t("Felt slow")}
      lead={t("Turns that people marked as slow, newest first.")}
      controls={data.total > LATEST && <Link href={page("/felt-slow")}>{t("See all")}</Link>}
    >
      <FeltSlowTable turns={data.turns} />
    </Panel>
  );
}
