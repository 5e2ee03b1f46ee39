import { Link } from "../address/Link";
import { useCatalogue } from "../api/catalogue";
import { CsvButton } from "../csv/CsvButton";
import { turnCells } from "../csv/cells";
import { formatMoment } from "../format/time";
import { t } from "../language/translate";
import { wording } from "../language/wording";
import { useScopeLinks } from "../scope/scope";
import { describeSetting } from "../turns/setting";
import type { FeltSlowList } from "./types";
import "./diagnosis.css";

export function FeltSlowTable({ turns }: { turns: FeltSlowList["turns"] }) {
  const { page } = useScopeLinks();
  const catalogue = useCatalogue();
  const rows = () =>
    turns.map((turn) => ({
      cause: turn.verdict?.cause,
      verdict: turn.verdict?.sentence,
      ...turnCells(turn),
    }));
  return (
    <>
      <table className="ruled felt-slow" aria-label={t("Turns that felt slow")}>
        <thead>
          <tr>
            <th scope="col">{t("Started")}</th>
            <th scope="col">{t("Verdict")}</th>
            <th scope="col" className="wide-only">
              {t("Setting")}
            </th>
          </tr>
        </thead>
        <tbody>
          {turns.map((turn) => (
            <tr key={turn.id} data-cause={turn.verdict?.cause}>
              <th scope="row">
                <Link href={page(`/turns/${turn.id}`)}>{formatMoment(turn.started_at)}</Link>
              </th>
              <td>{turn.verdict && wording.verdict(turn.verdict, catalogue)}</td>
              <td className="muted wide-only">{describeSetting(turn)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <CsvButton label={t("Felt slow")} rows={rows} />
    </>
  );
}
