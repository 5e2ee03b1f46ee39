import { useCatalogue } from "../api/catalogue";
import { Chip } from "./Chip";
import { splitFilter, useScope, useScopeLinks } from "./scope";

export function FilterChips() {
  const { filters } = useScope();
  const { rescoped } = useScopeLinks();
  const catalogue = useCatalogue();
  return filters.map((filter) => {
    const [dimension, value] = splitFilter(filter);
    return (
      <Chip
        key={filter}
        action="Remove filter"
        text={`${catalogue.dimension(dimension).title}: ${value || "not set"}`}
        href={rescoped({ filters: filters.filter((other) => other !== filter) })}
      />
    );
  });
}
