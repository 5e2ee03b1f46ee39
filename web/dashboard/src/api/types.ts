// The collector's answers. Times are epoch milliseconds; what was not measured is absent or null.

export type Source = "user" | "probe" | "simulated";
export type Outcome = "ok" | "error" | "truncated" | "cancelled" | "interrupted";
export type Unit = "ms" | "count" | "ratio" | "fps";
export type Kind = "chat" | "voice";
export type MetricGroup =
  | "wait"
  | "phase"
  | "connect"
  | "smoothness"
  | "voice_wait"
  | "voice_phase"
  | "voice_stage"
  | "audio"
  | "context";

export interface Status {
  version: string;
  demo: boolean;
  login: boolean;
  revision: string;
  sources: Source[];
  /** Where another tool shows a trace, with `{trace_id}` to fill in. */
  trace_url: string | null;
}

export interface Metric {
  name: string;
  title: string;
  unit: Unit;
  group: MetricGroup;
  meaning: string;
}

export interface Dimension {
  name: string;
  title: string;
  meaning: string;
  identifier: boolean;
}

export interface Catalogue {
  metrics: Metric[];
  dimensions: Dimension[];
}

export interface Stats {
  /** Turns that have the metric. */
  count: number;
  /** Turns that could have had it, failed and abandoned ones included. */
  turns: number;
  outcomes: Record<Outcome, number>;
  p50: number | null;
  p95: number | null;
  p99: number | null;
  mean: number | null;
}

export interface Group extends Stats {
  key: string | null;
}

export interface Summary {
  metric: string;
  by: string | null;
  total_groups: number;
  groups: Group[];
}

export interface Series {
  metric: string;
  from: number;
  to: number;
  step_ms: number;
  points: (Stats & { time: number })[];
}

export interface Histogram {
  metric: string;
  count: number;
  buckets: { from: number; to: number; count: number }[];
}

export interface Phase {
  name: string;
  value: number;
}

export interface Band {
  turns: number;
  total: number;
  phases: Phase[];
  examples: string[];
}

export interface Phases {
  typical: Band | null;
  slow: Band | null;
}

export interface Turn {
  id: string;
  started_at: number;
  outcome: Outcome;
  dimensions: Record<string, string>;
  metrics: Record<string, number>;
}

export interface TurnList {
  total: number;
  turns: Turn[];
}

/** Every time here counts from the key press. */
export interface Timeline {
  start: number;
  bucket_ms: number;
  arrivals: number[];
  /** The rate of the longest frame in each bucket. */
  fps?: (number | null)[];
  long_tasks?: [start: number, duration: number][];
  stalls?: [start: number, duration: number, cause: "network" | "main_thread"][];
}

export interface TurnSpan {
  id: string;
  /** The stage, with the model's or the tool's name. */
  name: string;
  stage: string;
  service?: string;
  depth: number;
  /** From the start of the turn. */
  start: number;
  duration: number;
  placed: "clock" | "estimated";
  /** From the start of the span. */
  first_output?: number;
  outcome: Outcome;
  http_status?: number;
}

export interface Dropped {
  field: string;
  reason: string;
  message: string;
}

export interface TurnDetail extends Turn {
  marks: { feedback?: number; visible?: number; end?: number };
  timeline?: Timeline;
  slow_script?: { source?: string; function?: string; invoker?: string; duration: number };
  dropped: Dropped[];
  spans?: TurnSpan[];
  spans_total?: number;
}
