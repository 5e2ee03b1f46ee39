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
    VoiceWait,
    VoicePhase,
    VoiceStage,
    Audio,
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

    E2eFirstAudio "e2e.first_audio" "First sound heard" Ms VoiceWait Client Derived
        "The last voiced microphone frame to the reply being audible: the sum of the voice phases.";
    E2eFirstAudioSent "e2e.first_audio_sent" "First audio sent" Ms VoiceWait Server Derived
        "The end of speech to the reply's first audio, as the agent saw both.";
    E2eFromRelease "e2e.from_release" "Release to first audio" Ms VoiceWait Server Derived
        "The turn's release to the first audio sent, where the agent does not know when speech ended.";
    E2eFirstText "e2e.first_text" "First text painted" Ms VoiceWait Client Derived
        "The last voiced microphone frame to painted reply text, where speech is answered in writing.";

    VoiceEndpoint "voice.endpoint" "Endpointing" Ms VoicePhase Server Derived
        "The end of speech to the agent deciding that the speaker has finished.";
    VoiceAsr "voice.asr" "Recognition" Ms VoicePhase Server Derived
        "Waiting for the transcript, beyond endpointing.";
    VoiceTools "voice.tools" "Tools" Ms VoicePhase Server Derived
        "Retrieval and tool calls that the reply waited for.";
    VoiceLlm "voice.llm" "Model" Ms VoicePhase Server Derived
        "The answering model call up to its first token, and all of any call that it waited for.";
    VoiceChunking "voice.chunking" "Chunking" Ms VoicePhase Server Derived
        "The first token to the first request for speech: gathering a sentence.";
    VoiceTts "voice.tts" "Synthesis" Ms VoicePhase Server Derived
        "The first request for speech to its first audio.";
    VoiceOther "voice.other" "Elsewhere in the agent" Ms VoicePhase Server Derived
        "The agent's time that none of its stages explains.";
    VoiceNetwork "voice.network" "Network" Ms VoicePhase Client Derived
        "The end of speech to the first audio arriving, less the agent's time: the network both ways.";
    VoiceWait "voice.wait" "Unexplained silence" Ms VoicePhase Client Derived
        "What no witness explains: the agent and the network without spans, network and playout without an arrival time.";
    VoicePlayout "voice.playout" "Playout" Ms VoicePhase Client Read
        "The first audio arriving to its being audible: buffers, decoding, leading silence and output latency.";

    VadUtteranceEnd "vad.utterance_end" "End of utterance" Ms VoiceStage Server Derived
        "The end of speech to the voice detector saying so.";
    VadSplitRate "vad.split_rate" "Split rate" Ratio VoiceStage Server Derived
        "1 for a turn that cut an utterance in two, else 0, so its mean is the share of such turns.";
    AsrPartialFirst "asr.partial_first" "First partial transcript" Ms VoiceStage Server Derived
        "The start of recognition to its first partial transcript.";
    AsrFinal "asr.final" "Final transcript" Ms VoiceStage Server Derived
        "The end of speech, or the start of recognition where that is later, to the final transcript.";
    AsrPartials "asr.partials" "Partials after speech" Count VoiceStage Server Derived
        "Partial transcripts that came after speech had ended.";
    LlmFirstToken "llm.first_token" "Model's first token" Ms VoiceStage Server Derived
        "The start of a voice turn's answering model call to its first token.";
    LlmLastToken "llm.last_token" "Model's last token" Ms VoiceStage Server Derived
        "The start of a voice turn's answering model call to its end, where it was not cut short.";
    LlmQueue "llm.queue" "Model's queue" Ms VoiceStage Server Derived
        "The part of llm.first_token that the call spent queued, where that is reported.";
    TtsFirstAudio "tts.first_audio" "Synthesis's first audio" Ms VoiceStage Server Derived
        "The first request for speech to its first audio, whether or not the reply waited for all of it.";

    AudioUpstreamRtt "audio.upstream.rtt" "Upstream round trip" Ms Audio Either Read
        "The round-trip time of the connection that carries the microphone.";
    AudioUpstreamJitter "audio.upstream.jitter" "Upstream jitter" Ms Audio Either Read
        "The variation in the delay of the microphone's packets, or of pings on its connection.";
    AudioPacketLoss "audio.packet_loss" "Packet loss" Ratio Audio Either Read
        "The share of the microphone's packets that were lost.";
    AudioSendBacklog "audio.send_backlog" "Send backlog" Count Audio Client Read
        "The most bytes that waited in the page to be sent during the turn.";
    AudioLastFrameSent "audio.last_frame_sent" "Last frame sent" Ms Audio Client Derived
        "The end of speech to its last frame leaving the page.";
    AudioReconnects "audio.reconnects" "Reconnects" Count Audio Client Read
        "Times that the audio connection was made again during the turn.";
    AudioJitterBuffer "audio.jitter_buffer" "Jitter buffer" Ms Audio Client Read
        "The time that the reply's audio spent in WebRTC's jitter buffer.";
    AudioOutputLatency "audio.output_latency" "Output latency" Ms Audio Client Read
        "The time from the page to the speaker, as the browser reports it.";
    AudioUnderruns "audio.underruns" "Underruns" Count Audio Client Read
        "Times that the reply ran out of audio while it played.";
    AudioUnderrunTime "audio.underrun_time" "Time in underruns" Ms Audio Client Read
        "The silence that underruns put into the reply.";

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
    ToolTime "tool.time" "Tools and retrieval" Ms Context Server Derived
        "Time in tool and retrieval spans before a turn's last model call. It lies within other phases.";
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

    /// Derived metrics come from marks or spans, so a beacon may not state them.
    pub fn is_derived(self) -> bool {
        self.definition().origin == Origin::Derived
    }

    /// The phases that add up to this wait. None do for most metrics.
    pub fn phases(self) -> Vec<Self> {
        let voice = Self::of_group(MetricGroup::VoicePhase);
        match self {
            Self::TtftVisible => Self::of_group(MetricGroup::Phase).collect(),
            Self::E2eFirstAudio | Self::E2eFirstText => voice.collect(),
            Self::E2eFirstAudioSent | Self::E2eFromRelease => {
                voice.filter(|phase| phase.seen_by() == SeenBy::Server).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether only voice turns have the metric.
    pub fn is_of_voice(self) -> bool {
        use MetricGroup::{Audio, VoicePhase, VoiceStage, VoiceWait};
        matches!(self.group(), VoiceWait | VoicePhase | VoiceStage | Audio)
    }

    /// The `kind` that a turn needs in order to have the metric, unless either will do.
    pub fn kind(self) -> Option<&'static str> {
        let is_of_both = self.group() == MetricGroup::Context
            || matches!(self, Self::Waited | Self::LongTaskMax | Self::LongTaskTotal);
        (!is_of_both).then_some(if self.is_of_voice() { "voice" } else { "chat" })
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
