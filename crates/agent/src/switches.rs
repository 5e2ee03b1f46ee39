//! What a page chooses for its own conversation.

use std::time::Duration;

use serde::Deserialize;
use tokenglass_voice::{Endpointing, Mode};

/// Tells a simulated service the planted delays, as in `asr=300,tools=0,llm=0,chunking=0,tts=0`.
pub const DELAYS_HEADER: &str = "x-simulated-delays";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Remedy {
    Endpointer,
    EarlyStart,
    StablePrompt,
    Chunker,
}

/// In milliseconds.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Delays {
    endpoint: u16,
    asr: u16,
    tools: u16,
    llm: u16,
    chunking: u16,
    tts: u16,
    other: u16,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Switches {
    remedies: Vec<Remedy>,
    strict: bool,
    silence_ms: Option<u16>,
    pub delays: Option<Delays>,
    pub session: Option<String>,
    /// `probe` for a probe's turns, so that they stay apart from people's.
    pub source: Option<String>,
}

impl Switches {
    pub fn has(&self, remedy: Remedy) -> bool {
        self.remedies.contains(&remedy)
    }

    pub fn endpointing(&self) -> Endpointing {
        let usual = Endpointing::default();
        let silence = self.silence_ms.map_or(usual.silence, ms);
        let mode = match (self.strict, self.has(Remedy::Endpointer)) {
            (true, _) => Mode::Strict,
            (false, true) => Mode::Adaptive,
            (false, false) => Mode::Fixed,
        };
        let planted = ms(self.delays.unwrap_or_default().endpoint);
        Endpointing { mode, silence: silence + planted, ..usual }
    }
}

impl Delays {
    pub fn header(&self) -> String {
        let Self { asr, tools, llm, chunking, tts, .. } = self;
        format!("asr={asr},tools={tools},llm={llm},chunking={chunking},tts={tts}")
    }

    /// Stands for work of the agent's own that no span covers.
    pub fn between_stages(&self) -> Duration {
        ms(self.other)
    }
}

fn ms(count: u16) -> Duration {
    Duration::from_millis(count.into())
}
