//! What a page and the agent say to each other. Audio is 16-bit mono PCM: 16 kHz up, 24 kHz down.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::switches::Switches;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FromPage {
    #[serde(skip)]
    Audio(Bytes),
    Configure(Switches),
    Ping {
        id: f64,
    },
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum ToPage {
    #[serde(skip)]
    Audio(Bytes),
    Pong {
        id: f64,
    },
    /// The user began to speak, so what is left of the last reply should be dropped.
    Listening,
    /// The user has finished. The page joins its own measurement to this span.
    Exchange {
        traceparent: String,
    },
    Question {
        text: String,
    },
    /// The text of the audio that follows.
    Answer {
        text: String,
    },
    /// All of the reply has been sent, or it has failed.
    End {
        error: Option<String>,
        early_hits: u64,
        wasted_calls: u64,
        prefix_reuse: Option<f64>,
    },
}
