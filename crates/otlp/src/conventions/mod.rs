//! What each tracing library's spans mean. To add one, write its file and list it below.

mod ai_sdk;
mod gen_ai;
mod http;
mod langfuse;
mod livekit;
mod observed;
mod openinference;
mod openllmetry;
mod pipecat;
mod plain;
mod plain_voice;
mod vllm;

use crate::reading::Reading;

/// Libraries mix conventions on one span, so every one reads every span. The first to state a fact
/// wins, which puts the specific before the general.
pub(crate) const ALL: &[fn(&mut Reading)] = &[
    plain_voice::read,
    pipecat::read,
    livekit::read,
    observed::read,
    plain::read,
    vllm::read,
    ai_sdk::read,
    openinference::read,
    langfuse::read,
    openllmetry::read,
    gen_ai::read,
    http::read,
];
