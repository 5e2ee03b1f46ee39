//! Every dimension that turns can be filtered and grouped by.

use std::fmt;
use std::str::FromStr;

use super::UnknownName;
use crate::text::travels_as_text;

const TAG_PREFIX: &str = "tag.";
const LONGEST_TAG_NAME: usize = 32;

macro_rules! dimensions {
    ($($variant:ident $name:literal $title:literal $meaning:literal;)*) => {
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Dimension {
            $(#[doc = $meaning] $variant,)*
            /// One of the app's own, under its full name: `tag.plan`.
            Tag(String),
        }

        impl Dimension {
            pub const BUILT_IN: &[Self] = &[$(Self::$variant,)*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => is_tag_name(name).then(|| Self::Tag(name.to_owned())),
                }
            }

            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Tag(name) => name,
                }
            }

            pub fn title(&self) -> &str {
                match self {
                    $(Self::$variant => $title,)*
                    Self::Tag(name) => name,
                }
            }

            pub fn meaning(&self) -> &'static str {
                match self {
                    $(Self::$variant => $meaning,)*
                    Self::Tag(_) => "A tag of the app's own.",
                }
            }
        }
    };
}

dimensions! {
    App "app" "App" "The product that the turn happened in.";
    Feature "feature" "Feature" "The part of the app, such as chat or search.";
    Release "release" "Release" "The app's version.";
    Environment "environment" "Environment" "Production, staging and so on.";
    Instance "instance" "Instance" "The backend process that served the turn.";
    ColdStart "cold_start" "Cold start" "true where a backend had to start up for the turn.";
    Kind "kind" "Kind" "chat or voice.";
    Source "source" "Source" "user, probe or simulated.";
    Outcome "outcome" "Outcome" "ok, error, truncated, cancelled or interrupted.";
    Witness "witness" "Witness" "Who reported the turn: client, server or both.";
    Model "model" "Model" "The model that answered.";
    Provider "provider" "Provider" "The model's vendor.";
    Standby "standby" "Standby"
        "Why the tap sent the call to its standby: the primary was slow, or gave no_answer, rate_limited or server_error. failed where the standby did not succeed.";
    Dialect "dialect" "Dialect" "The format of the stream.";
    Status "status" "HTTP status" "The status of the response.";
    ServerBasis "server_basis" "Server basis"
        "How exact the server's figures are: engine, first_token, or first_chunk, which may be a frame without content.";
    Framework "framework" "Voice framework" "The library that the voice agent is built on.";
    AsrModel "asr_model" "Recognition model" "The model or service that transcribed the speech.";
    TtsModel "tts_model" "Synthesis model" "The model or service that spoke the reply.";
    Transport "transport" "Audio transport" "What carries the audio, such as websocket or webrtc.";
    PushToTalk "push_to_talk" "Push to talk" "true where the person ended their speech with a button.";
    Split "split" "Split utterance" "true where the agent took its turn and the speaker went on.";
    Region "region" "Region" "Given by the app, else by the configured CDN header.";
    Browser "browser" "Browser" "The browser's family.";
    Os "os" "System" "The operating system.";
    Device "device" "Device class" "low, mid or high, from cores and memory.";
    Gpu "gpu" "GPU" "The graphics processor, as WebGL names it.";
    Memory "memory" "Memory" "Gigabytes of memory, as the browser rounds it.";
    Network "network" "Network" "The browser's estimate: slow-2g, 2g, 3g or 4g.";
    Protocol "protocol" "Protocol" "http/1.1, h2 or h3.";
    Connection "connection" "Connection" "new or reused.";
    FirstTurn "first_turn" "First turn" "true for the first turn after the page loaded.";
    FeltSlow "felt_slow" "Felt slow" "true where the person said that it felt slow.";
    Hidden "hidden" "Hidden tab"
        "true where the tab was hidden during the turn, so paint and frame metrics are absent.";
    ClockJump "clock_jump" "Clock jump"
        "true where the device slept or its clock moved during the turn, so its timings are absent.";
    SampleRate "sample_rate" "Sample rate" "The share of turns that the page was reporting.";
    User "user" "User" "The app's id for the person.";
    Session "session" "Session" "The app's id for the conversation, else one for each page load.";
    TraceId "trace_id" "Trace" "The trace that the request belongs to.";
}

/// Tag names end up in JSON paths, so their alphabet is narrow.
fn is_tag_name(name: &str) -> bool {
    name.strip_prefix(TAG_PREFIX).is_some_and(|own| {
        (1..=LONGEST_TAG_NAME).contains(&own.len())
            && own.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    })
}

impl Dimension {
    /// Identifiers have a value for each person or turn, so their distinct values are not capped.
    pub fn is_identifier(&self) -> bool {
        matches!(self, Self::User | Self::Session | Self::TraceId)
    }

    pub fn is_tag(&self) -> bool {
        matches!(self, Self::Tag(_))
    }

    /// Assembly sets these from other fields, so a witness may not state them.
    pub fn is_derived(&self) -> bool {
        matches!(self, Self::Outcome | Self::Witness | Self::TraceId)
    }

    /// The only values that the dimension can have, where they are fixed.
    pub fn allowed_values(&self) -> Option<&'static [&'static str]> {
        Some(match self {
            Self::Kind => &["chat", "voice"],
            Self::Source => &["user", "probe", "simulated"],
            Self::Standby => &["slow", "no_answer", "rate_limited", "server_error", "failed"],
            Self::ServerBasis => &["engine", "first_token", "first_chunk"],
            Self::ColdStart
            | Self::FirstTurn
            | Self::FeltSlow
            | Self::Hidden
            | Self::ClockJump
            | Self::PushToTalk
            | Self::Split => &["true", "false"],
            _ => return None,
        })
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Dimension {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        Self::named(name).ok_or_else(|| {
            let valid = Self::BUILT_IN.iter().map(Self::name).chain(["tag.NAME"]);
            UnknownName::new("dimension", name, valid)
        })
    }
}

travels_as_text!(Dimension);
