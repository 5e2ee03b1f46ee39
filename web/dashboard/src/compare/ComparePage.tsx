import { navigate, useAddress } from "../address/address";
import { useCatalogue } from "../api/catalogue";
import { useSummaries } from "../api/queries";
import { t } from "../language/translate";
import { NoMatches } from "../scope/NoMatches";
import { Loaded } from "../ui/Loaded";
import { PageTitle } from "../ui/PageTitle";
import { Select } from "../ui/Select";
import { Periods } from "./Periods";
import { Segments } from "./Segments";
import "./compare.css";

/** The waits that phases or stages add up to, nearest to the person first. */
const WAITS = [
  "ttft.visible",
  "e2e.first_audio",
  "e2e.first_text",
  "e2e.first_audio_sent",
  "e2e.from_release",
  "ttft.server",
  "ttft.callback",
];
const PERIOD = { name: "period", title: t("Period") };
/** Parameters that mean something for one choice of `between` only. */
const NO_SIDES = {
  before: undefined,
  after: undefined,
  earlier: undefined,
  before_from: undefined,
  before_to: undefined,
};

export function ComparePage() {
  return (
    <>
      <PageTitle title={t("Compare")} asHeading />
      <Loaded query={useSummaries(WAITS)} height={480}>
        {(summaries) => (
          <Choices
            measured={summaries.flatMap(({ metric, groups }) => (groups[0]?.count ? metric : []))}
          />
        )}
      </Loaded>
    </>
  );
}

function Choices({ measured }: { measured: string[] }) {
  const catalogue = useCatalogue();
  const { params, hrefWith } = useAddress();
  const metric = params.get("metric") || measured[0];
  const between = params.get("between") || "release";
  if (!metric) return <NoMatches />;

  const controls = (
    <>
      <Select
        label={t("Wait to compare")}
        value={metric}
        options={[...new Set([...measured, metric])].map(catalogue.metric)}
        onChange={(name) => navigate(hrefWith({ metric: name }))}
      />
      <span className="muted">{t("by")}</span>
      <Select
        label={t("Compare by")}
        value={between}
        options={[PERIOD, ...catalogue.segments]}
        onChange={(name) => navigate(hrefWith({ ...NO_SIDES, between: name }))}
      />
    </>
  );
  return between === PERIOD.name ? (
    <Periods metric={metric}>{controls}</Periods>
  ) : (
    <Segments metric={metric} dimension={between}>
      {controls}
    </Segments>
  );
}
