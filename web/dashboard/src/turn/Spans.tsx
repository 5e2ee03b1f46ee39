import { useState } from "react";
import type { TurnSpan } from "../api/types";
import { CsvButton } from "../csv/CsvButton";
import { formatValue, percentOf } from "../format/value";
import { listed, t } from "../language/translate";
import { Value } from "../stats/Value";
import { OutcomeBadge } from "../turns/OutcomeBadge";
import { WaterfallHead, WaterfallRow } from "./WaterfallRow";
import "./Spans.css";

const SHOWN_AT_FIRST = 30;

/** Deeper indents would leave no room for the name. */
const DEEPEST_INDENT = 6;

const isFailed = ({ outcome }: TurnSpan) => outcome === "error" || outcome === "truncated";

export function Spans(props: { spans: TurnSpan[]; total: number; scale: number }) {
  const { spans, total, scale } = props;
  const [expanded, setExpanded] = useState(false);
  const shown = expanded ? spans : spans.slice(0, SHOWN_AT_FIRST);
  const failures = spans.filter(isFailed).length;
  return (
    <>
      <h3 className="spans-title">
        {t("Backend spans")}{" "}
        <span className="note">
          {total > spans.length
            ? t("{count} of {total} are listed, recognised ones first", {
                count: spans.length,
                total,
              })
            : t("{total} in all", { total })}
          {failures > 0 && ` · ${t("{count} failed", { count: failures })}`}
        </span>
      </h3>
      <table className="waterfall spans" aria-label={t("Spans")}>
        <WaterfallHead first={t("Span")} last={t("First output")} scale={scale} />
        <tbody>
          {shown.map((span) => (
            <WaterfallRow
              key={span.id}
              label={<SpanName span={span} />}
              time={<Value value={span.duration} />}
              aside={span.first_output !== undefined && <Value value={span.first_output} />}
              data-span={span.id}
              data-stage={span.stage}
              data-placed={span.placed}
              data-failed={isFailed(span)}
            >
              <SpanBar span={span} scale={scale} />
            </WaterfallRow>
          ))}
        </tbody>
      </table>
      <CsvButton label={t("Spans of a turn")} rows={() => spans.map(spanCells)} />
      <div className="row spread">
        <SpanKey spans={shown} scale={scale} />
        {spans.length > SHOWN_AT_FIRST && (
          <button type="button" className="button" onClick={() => setExpanded(!expanded)}>
            {expanded
              ? t("Show fewer")
              : t("Show {count} more", { count: spans.length - shown.length })}
          </button>
        )}
      </div>
    </>
  );
}

function spanCells({ start, duration, first_output, ...labels }: TurnSpan) {
  return { ...labels, start_ms: start, duration_ms: duration, first_output_ms: first_output };
}

function SpanName({ span }: { span: TurnSpan }) {
  const { name, service, depth, outcome, http_status } = span;
  const details = [service, outcome !== "ok" && http_status && `HTTP ${http_status}`];
  return (
    <div className="span-name" style={{ marginInlineStart: Math.min(depth, DEEPEST_INDENT) * 10 }}>
      <span className="unseen">{t("Level {depth}", { depth: depth + 1 })}: </span>
      {name} {outcome !== "ok" && <OutcomeBadge outcome={outcome} />}{" "}
      <span className="note">{details.filter(Boolean).join(" · ")}</span>
    </div>
  );
}

/** Rounding alone can put an end a hair beyond the axis. */
const runsPast = ({ start, duration }: TurnSpan, scale: number) => start + duration > scale + 0.01;

function SpanBar({ span, scale }: { span: TurnSpan; scale: number }) {
  const { start, duration, placed, first_output } = span;
  const onAxis = (time: number) => Math.min(Math.max(time, 0), scale);
  const [from, to] = [onAxis(start), onAxis(start + duration)];
  const outputAt = first_output === undefined ? undefined : start + first_output;
  const description = listed([
    t("Starts at {time}", { time: formatValue(start) }),
    placed === "estimated" && t("estimated"),
    outputAt !== undefined && t("first output at {time}", { time: formatValue(outputAt) }),
  ]);
  return (
    <div className="span-lane" role="img" aria-label={description} title={description}>
      {start <= scale && (
        <div
          className="waterfall-bar span-bar"
          style={{ left: percentOf(from, scale), width: percentOf(to - from, scale) }}
        />
      )}
      {outputAt !== undefined && outputAt <= scale && (
        <div className="waterfall-mark" style={{ left: percentOf(onAxis(outputAt), scale) }} />
      )}
      {runsPast(span, scale) && <span className="span-more">›</span>}
    </div>
  );
}

function SpanKey({ spans, scale }: { spans: TurnSpan[]; scale: number }) {
  return (
    <ul className="row note span-key">
      {spans.some(({ first_output }) => first_output !== undefined) && (
        <li>◆ {t("First output")}</li>
      )}
      {spans.some(({ placed }) => placed === "estimated") && (
        <li data-placed="estimated">
          <span className="swatch span-bar" />
          {t("Length measured, start estimated")}
        </li>
      )}
      {spans.some((span) => runsPast(span, scale)) && <li>› {t("Goes on after the wait")}</li>}
    </ul>
  );
}
