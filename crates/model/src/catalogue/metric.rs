//! Every metric: its name, unit, meaning and who can measure it.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use utoipa::ToSchema;

use super::UnknownName;
use crate::text::travels_as_text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Ms,
    Count,
    Ratio,
    Fps,
}

impl Unit {
    /// Whether `value` can be a real measurement in this unit.
    pub fn admits(self, value: f64) -> bool {
        let largest = match self {
            Self::Ms => 24.0 * 3_600_000.0,
            Self::Count => 1e9,
            Self::Ratio => 1.0,
            Self::Fps => 1000.0,
        };
        (0.0..=largest).contains(&value)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MetricGroup {
    Wait,
    Phase,
    Connect,
    Smoothness,
    Context,
}

/// The witness that a turn needs in order to have a metric.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SeenBy {
    Client,
    Server,
    Either,
}

/// Whether a witness reads the metric directly, or assembly works it out.
#[derive(PartialEq)]
enum Origin {
    Read,
    Derived,
}

struct Definition {
    name: &'static str,
    title: &'static str,
    unit: Unit,
    group: MetricGroup,
    seen_by: SeenBy,
    origin: Origin,
    meaning: &'static str,
}

macro_rules! metrics {
    ($($variant:ident $name:literal $title:literal
       $unit:ident $group:ident $seen_by:ident $origin:ident $meaning:literal;)*) => {
        /// Ordered as in the catalogue, so phases sort in the order that they happen.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Metric { $(#[doc = $meaning] $variant,)* }

        const DEFINITIONS: &[Definition] = &[$(Definition {
            name: $name,
            title: $title,
            unit: Unit::$unit,
            group: MetricGroup::$group,
            seen_by: SeenBy::$seen_by,
            origin: Origin::$origin,
            meaning: $meaning,
        },)*];

        impl Metric {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

metrics! {
    TtftVisible "ttft.visible" "First painted word" Ms Wait Client Derived
        "Key press to the first painted reply text: the sum of the phases.";
    TtftCallback "ttft.callback" "First output received" Ms Wait Client Derived
        "Key press to the first output reaching the page.";
    TtftRequest "ttft.request" "Request to first output" Ms Wait Client Derived
        "Request sent to first output received.";
    TtftServer "ttft.server" "Backend's first token" Ms Wait Server Derived
        "The time to the first output as the backend saw it.";
    FirstFeedback "first_feedback" "First feedback" Ms Wait Client Derived
        "Key press to the first painted change of any kind: an echo, a skeleton, a placeholder.";
    Total "total" "Whole reply" Ms Wait Client Derived
        "Key press to the end of the stream, for turns that ended ok.";
    Waited "waited" "Waited in vain" Ms Wait Client Derived
        "Key press to the end of a turn that failed or was abandoned.";

    PhaseInput "phase.input" "Input" Ms Phase Client Derived
        "Key press to the request leaving the app's code.";
    PhaseConnect "phase.connect" "Connect" Ms Phase Client Derived
        "DNS, TCP, TLS and all else that happens before the request is on the wire.";
    PhaseQueue "phase.queue" "Queue" Ms Phase Either Read
        "Server time before the first output that is not prefill: gateway, retries, retrieval, scheduling.";
    PhasePrefill "phase.prefill" "Prefill" Ms Phase Either Read
        "The model's own time to its first output. Holds the vendor's queue where it reports no split.";
    PhaseTransit "phase.transit" "Transit" Ms Phase Client Derived
        "What remains once queue and prefill are known: the network both ways, and any buffering.";
    PhaseWait "phase.wait" "Unexplained wait" Ms Phase Client Derived
        "Request to first output, less what any witness explains. Stands for queue, prefill and transit.";
    PhaseThink "phase.think" "Think" Ms Phase Client Derived
        "First output (reasoning or a tool call) to the first answer text.";
    PhaseParse "phase.parse" "Parse" Ms Phase Client Derived
        "The first answer text reaching the page, to its being in the DOM.";
    PhasePaint "phase.paint" "Paint" Ms Phase Client Derived
        "The first answer text being in the DOM, to its being on the screen.";
    PhaseOther "phase.other" "Unmarked" Ms Phase Client Derived
        "Time that cannot be given to one phase, because the mark between two phases is missing.";

    ConnectDns "connect.dns" "DNS" Ms Connect Client Read
        "Looking up the host name.";
    ConnectTcp "connect.tcp" "TCP" Ms Connect Client Read
        "Opening the connection, without TLS.";
    ConnectTls "connect.tls" "TLS" Ms Connect Client Read
        "The TLS handshake.";
    ConnectOther "connect.other" "Other set-up" Ms Connect Client Read
        "Redirects, a CORS preflight and the browser's own queue.";

    LongTaskMax "long_task.max" "Longest task" Ms Smoothness Client Read
        "The turn's longest main-thread task, or 0 where none took more than 50 ms.";
    LongTaskTotal "long_task.total" "Time in long tasks" Ms Smoothness Client Read
        "The sum of the turn's main-thread tasks above 50 ms.";
    JankRatio "jank.ratio" "Jank ratio" Ratio Smoothness Client Read
        "The share of frames that were longer than 33.3 ms while the reply streamed.";
    JankCount "jank.count" "Janky frames" Count Smoothness Client Read
        "Frames longer than 33.3 ms while the reply streamed.";
    FramesMissed "frames.missed" "Missed frames" Count Smoothness Client Read
        "Display refreshes that passed without a new frame while the reply streamed.";
    PaintGapP95 "paint_gap.p95" "Painted gap, P95" Ms Smoothness Client Read
        "The 95th percentile of the time between painted updates of the reply.";
    PaintGapMax "paint_gap.max" "Longest painted gap" Ms Smoothness Client Read
        "The longest time between painted updates of the reply.";
    StallNetwork "stall.network" "Network stalls" Ms Smoothness Client Read
        "Time in gaps of 200 ms or more during which the page was ready and nothing came.";
    StallMainThread "stall.main_thread" "Main-thread stalls" Ms Smoothness Client Read
        "Time in gaps of 200 ms or more during which the page was too busy to read.";
    RenderLagMax "render_lag.max" "Longest render lag" Ms Smoothness Client Read
        "The longest wait of received text for the screen.";
    GapP50 "gap.p50" "Arrival gap, median" Ms Smoothness Either Read
        "The median time between arrivals of content.";
    GapP95 "gap.p95" "Arrival gap, P95" Ms Smoothness Either Read
        "The 95th percentile of the time between arrivals of content.";
    GapMax "gap.max" "Longest arrival gap" Ms Smoothness Either Read
        "The longest time between arrivals of content.";
    GapStddev "gap.stddev" "Arrival jitter" Ms Smoothness Either Read
        "The standard deviation of the time between arrivals of content.";
    TimePerToken "time_per_token" "Time per token" Ms Smoothness Either Read
        "First to last output, over the output tokens less one. Only where usage gives a count.";
    FpsMean "fps.mean" "Frame rate, mean" Fps Smoothness Client Read
        "Frames a second while the reply streamed.";
    FpsStddev "fps.stddev" "Frame rate, spread" Fps Smoothness Client Read
        "The standard deviation of the frame rate, weighted by time.";
    FpsMin "fps.min" "Frame rate, worst" Fps Smoothness Client Read
        "The frame rate of the worst 2 s, or of the whole stream where that is shorter.";

    TokensInput "tokens.input" "Input tokens" Count Context Either Read
        "Tokens in the prompt, cached ones included.";
    TokensCached "tokens.cached" "Cached tokens" Count Context Either Read
        "Prompt tokens that were read from a cache.";
    TokensOutput "tokens.output" "Output tokens" Count Context Either Read
        "Tokens generated, reasoning included.";
    TokensReasoning "tokens.reasoning" "Reasoning tokens" Count Context Either Read
        "Output tokens that were spent on reasoning.";
    ReplyChars "reply.chars" "Reply length" Count Context Either Read
        "Characters of answer text received.";
    CacheHitRatio "cache.hit_ratio" "Cache hit ratio" Ratio Context Either Read
        "Cached tokens over input tokens.";
    CachePrefixRepeat "cache.prefix_repeat" "Repeated prefix, estimated" Ratio Context Server Read
        "An estimate of the share of the prompt that begins like a recent one. It is no cache hit.";
    Retries "retries" "Retries" Count Context Either Read
        "Attempts that failed before the one that was answered.";
    RateLimited "rate_limited" "Rate-limited attempts" Count Context Server Read
        "Attempts at a model call that were answered with status 429. Absent where none was seen.";
    GcPause "gc.pause" "Garbage-collection pause" Ms Context Either Read
        "Time for which the backend was paused to collect garbage during the turn.";
}

impl Metric {
    fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }

    pub fn title(self) -> &'static str {
        self.definition().title
    }

    pub fn unit(self) -> Unit {
        self.definition().unit
    }

    pub fn group(self) -> MetricGroup {
        self.definition().group
    }

    pub fn seen_by(self) -> SeenBy {
        self.definition().seen_by
    }

    pub fn meaning(self) -> &'static str {
        self.definition().meaning
    }

    /// Derived metrics come from marks, so a witness may not state them.
    pub fn is_derived(self) -> bool {
        self.definition().origin == Origin::Derived
    }

    pub fn of_group(group: MetricGroup) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |metric| metric.group() == group)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Metric {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        Self::named(name)
            .ok_or_else(|| UnknownName::new("metric", name, Self::ALL.iter().map(|m| m.name())))
    }
}

travels_as_text!(Metric);
