import { navigate, useAddress } from "../address/address";
import { formatTurns } from "../format/value";
import { t } from "../language/translate";
import { PAGE_SIZE } from "./listing";

export function Pager({ offset, total }: { offset: number; total: number }) {
  const { hrefWith } = useAddress();
  const end = Math.min(offset + PAGE_SIZE, total);
  const lastPage = Math.floor((total - 1) / PAGE_SIZE) * PAGE_SIZE;

  function turnTo(next: number) {
    navigate(hrefWith({ offset: next > 0 ? next : undefined }));
    scrollTo(0, 0);
  }

  return (
    <nav className="row spread" aria-label={t("Pages of turns")}>
      <p className="note" role="status">
        {offset < total
          ? t("{from} to {to} of {turns}", { from: offset + 1, to: end, turns: formatTurns(total) })
          : t("Past the last of {turns}", { turns: formatTurns(total) })}
      </p>
      <div className="row">
        <button
          type="button"
          className="button"
          disabled={offset === 0}
          onClick={() => turnTo(Math.min(offset - PAGE_SIZE, lastPage))}
        >
          {t("Previous")}
        </button>
        <button
          type="button"
          className="button"
          disabled={end === total}
          onClick={() => turnTo(end)}
        >
          {t("Next")}
        </button>
      </div>
    </nav>
  );
}
