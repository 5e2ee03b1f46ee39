export type Outcome = "ok" | "error" | "truncated" | "cancelled" | "interrupted";

/** Labels for the turns that start from now on. `undefined` removes one. */
export interface Context {
  app?: string;
  feature?: string;
  release?: string;
  environment?: string;
  region?: string;
  model?: string;
  provider?: string;
  user?: string;
  /** By default a random id for each page load. */
  session?: string;
  source?: "user" | "probe" | "simulated";
  /** Up to 8 of your own. Queries name them `tag.NAME`. */
  tags?: Record<string, string | number | boolean | undefined>;
}

/** A part of the absolute URL, or a pattern for it. */
export type UrlMatch = string | RegExp;

export interface TurnOptions {
  feature?: string;
  /** A CSS selector for the elements that replies are painted in. */
  reply?: string;
}

export interface Watch extends TurnOptions {
  /** Requests that are turns whatever their response. Without it, the rest applies to all turns. */
  match?: UrlMatch;
}

export interface Options extends Context {
  /** The collector's URL, or a path prefix on this origin that leads to it. False sends nothing. */
  endpoint?: string | false;
  /** Runs beside any other copy of the SDK on the page, as a tool that is injected must. */
  isolated?: boolean;
  watch?: Watch[];
  /** The share of turns to measure, from 0 to 1. */
  sampleRate?: number;
  /** Adds a `traceparent` header: to same-origin chat requests, or to those that match. */
  trace?: boolean | UrlMatch;
  /** False leaves the GPU unnamed, and so never creates a WebGL context. */
  gpu?: boolean;
  /** Adds an invisible element for a frame, so that Chromium says when the first word was shown. */
  paintMarker?: boolean;
  /** Logs each turn, and why something was not measured. */
  debug?: boolean;
  /** Gets each turn as it is sent. A turn that is sent again keeps its `id`. */
  onTurn?: (turn: TurnReport) => void;
}

/** Moments in milliseconds from the key press. What was not measured is absent. */
export interface Marks {
  feedback?: number;
  request?: number;
  first_output?: number;
  first_answer?: number;
  dom?: number;
  visible?: number;
  end?: number;
}

/** Metrics under their catalogue names. */
export type Measures = Record<string, number | undefined>;

export type Stall = [start: number, duration: number, cause: "network" | "main_thread"];

export interface Timeline {
  start: number;
  bucket_ms: number;
  arrivals: number[];
  fps?: (number | null)[];
  long_tasks?: [start: number, duration: number][];
  stalls?: Stall[];
}

export interface SlowScript {
  source?: string;
  function?: string;
  invoker?: string;
  duration: number;
}

/** One turn of a beacon. It holds no prompt and no reply. */
export interface TurnReport {
  id: string;
  seq: number;
  trace_id?: string;
  span_id?: string;
  started_at: number;
  outcome: Outcome;
  dimensions: Record<string, string | number | boolean | undefined>;
  marks: Marks;
  measures: Measures;
  timeline?: Timeline;
  slow_script?: SlowScript;
}

/** Marks for a turn on any transport. Make each call before the app renders what it received. */
export interface ManualTurn {
  /** The request is leaving now. Without this call, it left at `startTurn()`. */
  request(traceparent?: string): void;
  /** Answer text arrived. It is only used to find the reply on the page. */
  answer(text: string): void;
  /** Output other than the answer arrived: reasoning or a tool call. */
  output(): void;
  /** A message in any dialect arrived, such as one from a WebSocket. */
  message(data: string): void;
  /** `measures` are figures that the app knows, such as `tokens.output` or `phase.prefill`. */
  end(outcome?: Outcome, measures?: Measures): void;
}

export interface Glass {
  setContext(context: Context): void;
  /** Starts a turn at the key press or click that led here, or else now. */
  startTurn(options?: TurnOptions): ManualTurn;
  /** Marks the current or last turn, and says whether there was one. */
  feltSlow(): boolean;
  /** Whether a turn is under way, so that a report may still come. */
  isMeasuring(): boolean;
  /** How many turns could not be delivered. */
  dropped: number;
  /** Removes every hook and listener. Turns in progress are not reported. */
  stop(): void;
}
