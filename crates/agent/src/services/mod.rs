//! The OpenAI-compatible endpoints, one file for each.

mod caller;
mod chat;
mod search;
mod speech;
mod transcription;

use caller::Caller;
pub(crate) use caller::ServiceError;
pub(crate) use transcription::Transcript;

use crate::Settings;

pub(crate) struct Services {
    asr: Caller,
    pub retrieval: Option<Caller>,
    llm: Caller,
    tts: Caller,
}

impl Services {
    pub fn new(settings: &Settings) -> Self {
        Self {
            asr: Caller::new("speech-to-text", &settings.asr),
            retrieval: settings.retrieval.as_ref().map(|store| Caller::new("retrieval", store)),
            llm: Caller::new("chat", &settings.llm),
            tts: Caller::new("text-to-speech", &settings.tts),
        }
    }
}
