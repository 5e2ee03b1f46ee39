//! The named rules that give excess time to a cause. `judge/rules.rs` says when each applies.

use serde::{Serialize, Serializer};
use tokenglass_model::Metric;

use super::Cause;

/// What a rule rests on. The less that is, the more turns a finding needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    /// A witness reported the cause itself.
    Reported,
    /// The time lies in a phase that has one meaning.
    Phase,
    /// Other causes are ruled out, or none is named.
    Elimination,
}

macro_rules! rules {
    ($($variant:ident $name:literal $cause:ident $proof:ident $subject:literal
       [$($evidence:ident)*] $($advice:literal)?;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule { $($variant,)* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn cause(self) -> Cause {
                match self { $(Self::$variant => Cause::$cause,)* }
            }

            pub(super) fn proof(self) -> Proof {
                match self { $(Self::$variant => Proof::$proof,)* }
            }

            /// Completes "41% of the slow time is".
            pub(super) fn subject(self) -> &'static str {
                match self { $(Self::$variant => $subject,)* }
            }

            /// The figures that a verdict shows in support.
            pub(super) fn evidence(self) -> &'static [Metric] {
                match self { $(Self::$variant => &[$(Metric::$evidence),*],)* }
            }

            /// The cause's remedy, or where there is no cause, what would settle it.
            pub fn remedy(self) -> &'static str {
                let own: &[&str] = match self { $(Self::$variant => &[$($advice)?],)* };
                own.first().copied().unwrap_or(self.cause().remedy())
            }
        }
    };
}

rules! {
    Paused "paused" GcPause Reported "garbage-collection pauses" [GcPause];
    ColdStart "cold_start" ColdStart Reported "cold starts" [];
    Retried "retried" RateLimit Reported "retries of refused model calls" [RateLimited Retries];
    Tools "tools" SlowTool Phase "tools and retrieval" [ToolTime TokensReasoning];
    Queue "queue" Queueing Phase "queueing" [LlmQueue];
    HiddenQueue "hidden_queue" Queueing Elimination "most likely queueing at the model's vendor"
        [TokensInput CacheHitRatio];
    CacheMiss "cache_miss" CacheMiss Phase "prompt cache misses" [CacheHitRatio TokensInput];
    LongPrompt "long_prompt" LongPrompt Phase "long prompts" [TokensInput CacheHitRatio];
    Reasoning "reasoning" LongReasoning Phase "reasoning before the answer" [TokensReasoning];
    Recognition "recognition" SlowAsr Phase "speech recognition" [AsrFinal AsrPartials];
    Split "split" SplitUtterance Reported "utterances cut in two" [VadUtteranceEnd];
    Chunking "chunking" SerialTts Phase "synthesis waiting for the model's text"
        [LlmFirstToken LlmLastToken];
    Synthesis "synthesis" SlowTts Phase "speech synthesis" [TtsFirstAudio];
    BadNetwork "bad_network" WeakNetwork Reported "a weak network"
        [AudioUpstreamRtt AudioPacketLoss ConnectTcp];
    WeakNetwork "weak_network" WeakNetwork Phase "a weak network"
        [AudioUpstreamRtt AudioPacketLoss ConnectTcp];
    Tls "tls" SlowHandshake Phase "TLS handshakes" [ConnectTcp];
    Dns "dns" SlowHandshake Phase "DNS look-ups" [ConnectTcp]
        "Resolve the host name before the person sends, and give its records a longer life.";
    SetUp "set_up" SlowHandshake Phase "redirects, preflights or the browser's queue" [ConnectTcp]
        "Call the final URL, let browsers cache the CORS preflight, and use HTTP/2.";
    Clumps "clumps" ProxyBuffering Reported "buffering on the way to the page"
        [TtftServer GapP50 TokensOutput];
    Input "input" ClientInput Phase "the page's work before it sends" [LongTaskMax];
    Render "render" ClientRender Phase "the page's rendering" [LongTaskMax RenderLagMax];
    Playout "playout" ClientRender Phase "the page's audio playout" [AudioJitterBuffer AudioOutputLatency]
        "Play each chunk as it arrives, from a short buffer.";

    NoBackend "no_backend" Unexplained Elimination "a wait that no backend evidence explains" []
        "Send Server-Timing, or spans that time the first output; in a turn that has spans, see which never answered.";
    NoUsage "no_usage" Unexplained Elimination "the model's own time, for a prompt of unknown size" []
        "Report the call's input and cached tokens, and the vendor's queue time where it gives one.";
    SlowEngine "slow_engine" Unexplained Elimination "the engine's prefill of an ordinary prompt"
        [TokensInput CacheHitRatio]
        "Look at the engine's batch size and load at that time, and send gc spans.";
    NoRoundTrip "no_round_trip" Unexplained Elimination "time on the way, with no sign of a weak network"
        [AudioUpstreamRtt AudioPacketLoss ConnectTcp]
        "Send spans from the gateway in front of the backend, and Timing-Allow-Origin or a ping for the round trip.";
    Endpointing "endpointing" Unexplained Elimination "the endpointer's wait" [VadUtteranceEnd]
        "Check the endpointer's silence setting, and report audio.upstream.rtt_ms and audio.packet_loss.";
    NoSpan "no_span" Unexplained Elimination "time in the agent that no span covers" []
        "Put a span around each step between the stages, and send gc spans.";
    NoMark "no_mark" Unexplained Elimination "time between marks that are missing" []
        "Name the reply's element with data-reply, or give each mark through startTurn().";
    NoFeedback "no_feedback" Unexplained Elimination "a page that showed nothing while it waited" [LongTaskMax]
        "Paint an echo or a placeholder as soon as the person sends.";
    SlowStream "slow_stream" Unexplained Elimination "a slow or long stream from the backend"
        [TokensOutput TimePerToken GapMax]
        "Put the tap in front of the model, to see whether the gaps are already there.";
    Clockwork "clockwork" Unexplained Reported "a stall that comes like clockwork" []
        "Send gc spans, and look for a job that runs with this period.";
    NothingSlow "nothing_slow" Unexplained Elimination "nothing that was measured" []
        "Check that the turn covers the whole wait, from the key press to the reply's element.";
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
