import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import { t } from "../language/translate";
import { useScopeLinks } from "../scope/scope";
import { Counts } from "../stats/Counts";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { PercentileValue } from "../stats/PercentileValue";
import { P50, P95, P99 } from "../stats/percentiles";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import "./Smoothness.css";

// Average frame rate is left out on purpose: a half-second freeze barely moves it.
const METRICS = [
  "long_task.max",
  "jank.ratio",
  "paint_gap.p95",
  "stall.network",
  "stall.main_thread",
];

export function Smoothness() {
  return (
    <Panel
      title={t("Smoothness")}
      lead={t("How the rest of the reply streamed, at P95 across turns. Lower is smoother.")}
    >
      <div className="tiles">
        {METRICS.map((metric) => (
          <Tile key={metric} metric={metric} />
        ))}
      </div>
    </Panel>
  );
}

function Tile({ metric }: { metric: string }) {
  const { title, unit, meaning } = useCatalogue().metric(metric);
  const { page } = useScopeLinks();
  return (
    <div className="tile" data-metric={metric}>
      <h3>
        <Link href={page("/turns", {}, { sort: metric })} title={meaning}>
          {title}
          <span className="unseen">: {t("worst turns")}</span>
        </Link>
      </h3>
      <Loaded query={useSummary({ metric })} height={100}>
        {({ groups: [stats] }) =>
          !stats?.count ? (
            <p className="muted">{t("Not measured")}</p>
          ) : (
            <>
              <p>
                <span className="figure">
                  <PercentileValue stats={stats} percentile={P95} unit={unit} />
                </span>{" "}
                <span className="note tile-rank">{P95.title}</span>
              </p>
              <p className="tile-others">
                {[P50, P99].map((percentile) => (
                  <span key={percentile.key}>
                    <span className="muted">{percentile.title}</span>{" "}
                    <PercentileValue stats={stats} percentile={percentile} unit={unit} />
                  </span>
                ))}
              </p>
              <p className="note">
                <Counts stats={stats} />
              </p>
              <FewTurnsNote stats={[stats]} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
