import { Link } from "../address/Link";
import { t } from "../language/translate";
import { useScopeLinks } from "../scope/scope";
import { Empty } from "../ui/Empty";

/** Stands in for a turn or a session that the address names and the collector does not have. */
export function NotStored({ title }: { title: string }) {
  const { page } = useScopeLinks();
  return (
    <Empty title={title} isWholePage>
      <p className="muted">
        {t("Check the address. It may also have been deleted, or not have arrived yet.")}
      </p>
      <Link href={page("/turns")}>{t("See all turns")}</Link>
    </Empty>
  );
}
