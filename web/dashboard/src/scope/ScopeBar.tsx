import type { Source } from "../api/types";
import { AddFilter } from "./AddFilter";
import { FilterChips } from "./FilterChips";
import { RangePicker } from "./RangePicker";
import { SourceSwitch } from "./SourceSwitch";
import "./ScopeBar.css";

export function ScopeBar({ sources }: { sources: Source[] }) {
  return (
    <div className="row">
      <RangePicker />
      <FilterChips />
      <AddFilter />
      <SourceSwitch sources={sources} />
    </div>
  );
}
