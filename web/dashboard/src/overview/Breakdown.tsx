import { navigate, useAddress } from "../address/address";
import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { useSummary } from "../api/queries";
import type { Stats, Summary } from "../api/types";
import { BASIS_METRICS } from "../backend/basis";
import { PooledBasesNote } from "../backend/FirstChunk";
import { CsvButton } from "../csv/CsvButton";
import { statsCells } from "../csv/cells";
import { percentOf } from "../format/value";
import { t } from "../language/translate";
import { useScopeLinks } from "../scope/scope";
import { FewTurnsNote } from "../stats/FewTurnsNote";
import { PERCENTILES } from "../stats/percentiles";
import { StatsCells, StatsHeadings } from "../stats/StatsCells";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Select } from "../ui/Select";
import { Table } from "../ui/Table";
import "./Breakdown.css";

export function Breakdown({ metric, usualDimension }: { metric: string; usualDimension: string }) {
  const catalogue = useCatalogue();
  const { params, hrefWith } = useAddress();
  const by = params.get("by") || usualDimension;
  return (
    <Panel
      title={t("Breakdown")}
      lead={t("{metric} in each group. Choose one to filter the page.", {
        metric: catalogue.metric(metric).title,
      })}
      controls={
        <Select
          label={t("Break down by")}
          value={by}
          options={catalogue.segments}
          onChange={(name) => navigate(hrefWith({ by: name }))}
        />
      }
    >
      <Loaded query={useSummary({ metric, by })}>
        {(summary) => <Groups summary={summary} />}
      </Loaded>
      {BASIS_METRICS.includes(metric) && <PooledBasesNote metric={metric} />}
    </Panel>
  );
}

function Groups({ summary: { metric, by, groups, total_groups } }: { summary: Summary }) {
  const catalogue = useCatalogue();
  const { filtered } = useScopeLinks();
  const dimension = catalogue.dimension(by ?? "");
  const label = t("Breakdown by {dimension}", { dimension: dimension.title });
  const scale = Math.max(...groups.map(({ p99 }) => p99 ?? 0));
  return (
    <>
      <Table label={label} className="breakdown">
        <thead>
          <tr>
            <th scope="col" title={dimension.meaning}>
              {dimension.title}
            </th>
            <td className="wide-only note">
              {PERCENTILES.map(({ key, title }) => (
                <span key={key} className="reach-key" aria-hidden="true">
                  <span className="swatch" style={{ background: `var(--${key})` }} />
                  {title}
                </span>
              ))}
            </td>
            <StatsHeadings />
          </tr>
        </thead>
        <tbody>
          {groups.map((group) => (
            <tr key={group.key ?? ""}>
              <th scope="row" className="group-name">
                <Link href={filtered(`${dimension.name}:${group.key ?? ""}`)}>
                  {group.key ?? <i>{t("not set")}</i>}
                </Link>
              </th>
              <td className="wide-only reach-cell">
                <Reach stats={group} scale={scale} />
              </td>
              <StatsCells stats={group} unit={catalogue.metric(metric).unit} />
            </tr>
          ))}
        </tbody>
      </Table>
      <CsvButton
        label={label}
        rows={() =>
          groups.map((group) => ({
            [dimension.name]: group.key,
            ...statsCells(catalogue.metric(metric), group),
          }))
        }
      />
      {total_groups > groups.length && (
        <p className="note">
          {t("The {count} groups with the most turns, of {total}.", {
            count: groups.length,
            total: total_groups,
          })}
        </p>
      )}
      <FewTurnsNote stats={groups} />
    </>
  );
}

/** How far each percentile reaches, drawn ever thinner as fewer turns get there. */
function Reach({ stats, scale }: { stats: Stats; scale: number }) {
  return (
    <div className="reach" aria-hidden="true">
      {PERCENTILES.toReversed().map(({ key }) => (
        <span key={key} className={key} style={{ width: percentOf(stats[key] ?? 0, scale) }} />
      ))}
    </div>
  );
}
