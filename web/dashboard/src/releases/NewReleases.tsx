import { Link } from "../address/Link";
import { formatMoment } from "../format/time";
import { t } from "../language/translate";
import { useScopeLinks } from "../scope/scope";
import { useNewReleases } from "./releases";

const MOST_LISTED = 5;

/** A chart's release marks in words, each a link to its comparison with the one before. */
export function NewReleases({ metric }: { metric?: string }) {
  const { page } = useScopeLinks();
  const releases = useNewReleases() ?? [];
  if (releases.length === 0) return null;
  return (
    <p className="row note" data-note="releases">
      {releases.length > MOST_LISTED
        ? t("Latest of {count} releases", { count: releases.length })
        : t("Releases")}
      {releases.slice(-MOST_LISTED).map(({ name, app, first_seen }) => (
        <Link
          key={`${app} ${name}`}
          href={page("/compare", {}, { metric, after: name })}
          title={t("{app} {name}, first seen {time}. Compare it with the one before.", {
            app: app ?? t("Release"),
            name,
            time: formatMoment(first_seen),
          })}
        >
          {name}
        </Link>
      ))}
    </p>
  );
}
