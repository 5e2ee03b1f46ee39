//! The causes of slowness, each with its remedy.

use serde::Serialize;
use utoipa::ToSchema;

macro_rules! causes {
    ($($variant:ident $name:literal $remedy:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum Cause { $($variant,)* }

        impl Cause {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(super) fn remedy(self) -> &'static str {
                match self { $(Self::$variant => $remedy,)* }
            }
        }
    };
}

causes! {
    Queueing "queueing" "Add capacity, or move calls to a standby model while this one is slow.";
    CacheMiss "cache_miss" "Keep the start of the prompt the same from turn to turn, and put what changes last.";
    LongPrompt "long_prompt" "Trim or summarise the history, and retrieve fewer passages.";
    RateLimit "rate_limit" "Raise the quota, or fall back to a standby model in place of waiting to retry.";
    SlowTool "slow_tool" "Start look-ups early and side by side, and give each a deadline.";
    LongReasoning "long_reasoning" "Lower the reasoning effort, or show the reasoning while it streams.";
    SlowAsr "slow_asr" "Stream audio to the recogniser, and start the model on a stable partial transcript.";
    SplitUtterance "split_utterance" "Let the endpointer wait longer where the sentence is unfinished.";
    SerialTts "serial_tts" "Send the first clause to synthesis while the model is still writing.";
    SlowTts "slow_tts" "Use streaming synthesis over a connection that stays open.";
    WeakNetwork "weak_network" "Serve these people from nearer by, and keep one connection open for them.";
    SlowHandshake "slow_handshake" "Enable TLS session resumption, and connect before the person sends.";
    ProxyBuffering "proxy_buffering" "Turn off buffering and compression for the stream in every proxy on its way.";
    GcPause "gc_pause" "Tune the garbage collector, or keep fewer long-lived objects in the process.";
    ColdStart "cold_start" "Keep an instance warm, and load models and clients before the first request.";
    ClientInput "client_input" "Send the request first, and do the handler's other work after the next paint.";
    ClientRender "client_render" "Render at most once a frame, and only the block that changed.";
    Unexplained "unexplained" "Add the instrumentation that the verdict names.";
}

impl Cause {
    /// The cause's section of the manual, as a path in the source and on a collector.
    pub fn remedy_link(self) -> String {
        format!("docs/remedies.md#{}", self.name())
    }
}
