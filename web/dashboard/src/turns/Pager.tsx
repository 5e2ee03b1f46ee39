import { navigate, useAddress } from "../address/address";
import { formatNumber, formatTurns } from "../format/value";

export const PAGE_SIZE = 50;

export function Pager({ offset, total }: { offset: number; total: number }) {
  const { hrefWith } = useAddress();
  const end = Math.min(offset + PAGE_SIZE, total);
  const lastPage = Math.floor((total - 1) / PAGE_SIZE) * PAGE_SIZE;

  function turnTo(next: number) {
    navigate(hrefWith({ offset: next > 0 ? next : undefined }));
    scrollTo(0, 0);
  }

  return (
    <nav className="row spread" aria-label="Pages of turns">
      <p className="note" role="status">
        {offset < total
          ? `${formatNumber(offset + 1)} to ${formatNumber(end)} of ${formatTurns(total)}`
          : `Past the last of ${formatTurns(total)}`}
      </p>
      <div className="row">
        <button
          type="button"
          className="button"
          disabled={offset === 0}
          onClick={() => turnTo(Math.min(offset - PAGE_SIZE, lastPage))}
        >
          Previous
        </button>
        <button
          type="button"
          className="button"
          disabled={end === total}
          onClick={() => turnTo(end)}
        >
          Next
        </button>
      </div>
    </nav>
  );
}
