import { useAddress } from "../address/address";
import { Link } from "../address/Link";
import { useSorting } from "./listing";

interface Props {
  name: string;
  title: string;
  meaning?: string;
  className?: string;
}

export function SortHeading({ name, title, meaning, className }: Props) {
  const { sort, order } = useSorting();
  const { hrefWith } = useAddress();
  const direction = order === "asc" ? "ascending" : "descending";
  const sorted = sort === name ? direction : undefined;
  const nextOrder = sorted === "descending" ? "asc" : undefined;
  return (
    <th scope="col" className={className} aria-sort={sorted}>
      <Link
        className="sort-link"
        href={hrefWith({ sort: name, order: nextOrder, offset: undefined })}
        title={meaning}
      >
        {title}
        {sorted && <span aria-hidden="true">&nbsp;{order === "asc" ? "↑" : "↓"}</span>}
      </Link>
    </th>
  );
}
