import { navigate, useAddress } from "../address/address";
import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { useDiagnosis } from "../api/queries";
import type { Metric } from "../api/types";
import { CsvButton } from "../csv/CsvButton";
import { formatPart, formatTurns, formatValue, percentOf } from "../format/value";
import { sentences, t } from "../language/translate";
import { wording } from "../language/wording";
import { narrowed } from "../scope/narrowing";
import { useScope, useScopeLinks } from "../scope/scope";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Select } from "../ui/Select";
import { Remedy } from "./Remedy";
import type { Diagnosis, Finding } from "./types";
import "./diagnosis.css";

/** Below this, hardly any pattern could be told from chance. */
const FEW_TURNS = 100;

/** Diagnoses `metric`, or the one of `choices` that the reader picks. */
export function Findings({ metric, choices }: { metric: string; choices: Metric[] }) {
  const { params, hrefWith } = useAddress();
  const chosen = choices.find(({ name }) => name === params.get("diagnose"))?.name ?? metric;
  const query = useDiagnosis(chosen);
  return (
    <Panel
      title={t("Findings")}
      lead={t("Why the tail is slow: causes by their share of the time beyond what is usual.")}
      controls={
        <Select
          label={t("What to diagnose")}
          value={chosen}
          options={choices}
          onChange={(diagnose) => navigate(hrefWith({ diagnose }))}
        />
      }
    >
      <Loaded query={query} height={40}>
        {(diagnosis) => <Ranked diagnosis={diagnosis} />}
      </Loaded>
    </Panel>
  );
}

function Ranked({ diagnosis }: { diagnosis: Diagnosis }) {
  const { metric, turns, slow_turns, unfinished, sampled, p99, findings } = diagnosis;
  const failures =
    unfinished > 0 && t("{count} more failed or were abandoned.", { count: unfinished });
  if (findings.length === 0) {
    return (
      <p className="muted">
        {sentences(
          turns < FEW_TURNS
            ? t("No finding yet from {turns}. A slow turn has its verdict on its own page.", {
                turns: formatTurns(turns),
              })
            : t("No finding: nothing in {turns} stands out from ordinary spread.", {
                turns: formatTurns(turns),
              }),
          failures,
        )}
      </p>
    );
  }
  const rows = () =>
    findings.map(({ cause, share, sentence, turns, p99_without, remedy }) => {
      return { metric, cause, share, sentence, turns, p99, p99_without, remedy };
    });
  return (
    <>
      <ol className="findings">
        {findings.map((finding) => (
          <Item key={finding.sentence} finding={finding} diagnosis={diagnosis} />
        ))}
      </ol>
      <div className="row spread">
        <p className="note">
          {sentences(
            t("{share} had a slow part.", { share: formatPart(slow_turns, turns) }),
            failures,
            sampled < 1 &&
              t("They are an even sample of {share}.", { share: formatValue(sampled, "ratio") }),
            t("The rest of the slow time is ordinary spread."),
          )}
        </p>
        <CsvButton label={t("Findings")} rows={rows} />
      </div>
    </>
  );
}

function Item({ finding, diagnosis }: { finding: Finding; diagnosis: Diagnosis }) {
  const { cause, share, where, when, turns, exposed, p99_without, examples } = finding;
  const catalogue = useCatalogue();
  const { unit } = catalogue.metric(diagnosis.metric);
  const { page, rescoped } = useScopeLinks();
  const { filters } = useScope();

  const relief = t("{rank} {value}, without it {relieved}", {
    rank: unit === "fps" ? "P1" : "P99",
    value: formatValue(diagnosis.p99, unit),
    relieved: formatValue(p99_without, unit),
  });
  const release = when?.kind === "since" && when.release;
  const labels = Object.entries({ ...where, ...(release && { release }) });
  const segment = labels.map((label) => label.join(":"));
  return (
    <li className="finding" data-cause={cause}>
      <span className="finding-share" aria-hidden="true">
        <span style={{ width: percentOf(share, 1) }} />
      </span>
      <div>
        <p className="finding-sentence">{wording.finding(finding, diagnosis.metric, catalogue)}</p>
        <Remedy advice={finding} />
      </div>
      <div className="note finding-facts">
        <p>
          {t("{share} affected", { share: formatPart(turns, exposed) })}
          {p99_without !== diagnosis.p99 && ` · ${relief}`}
        </p>
        <p className="row">
          {examples.map((id, index) => (
            <Link key={id} href={page(`/turns/${id}`)}>
              {t("Example {number}", { number: index + 1 })}
            </Link>
          ))}
          {segment.length > 0 && (
            <Link href={rescoped({ filters: narrowed(filters, segment) })}>{t("Only these")}</Link>
          )}
        </p>
      </div>
    </li>
  );
}
