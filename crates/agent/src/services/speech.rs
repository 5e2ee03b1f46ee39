//! `POST /audio/speech`

use bytes::Bytes;
use serde_json::json;

use super::caller::JSON;
use super::{ServiceError, Services};
use crate::switches::Delays;

/// Played as samples, any of these would be loud noise.
const NOT_PCM: [&str; 9] = ["mpeg", "mp3", "wav", "ogg", "opus", "flac", "aac", "json", "text/"];

impl Services {
    /// Streams 16-bit mono PCM at 24 kHz to `on_audio`, cut anywhere.
    pub async fn speak(
        &self,
        text: &str,
        voice: &str,
        delays: Option<Delays>,
        mut on_audio: impl FnMut(Bytes),
    ) -> Result<(), ServiceError> {
        let model = &self.tts.service.model;
        let request =
            json!({"model": model, "input": text, "voice": voice, "response_format": "pcm"});
        let mut answer = self.tts.post("/audio/speech", JSON, request.to_string(), delays).await?;
        if let Some(format) = NOT_PCM.iter().find(|name| answer.content_type.contains(*name)) {
            let format = format.trim_end_matches('/');
            return Err(self.tts.error(format!("it sent {format} where raw PCM was asked for")));
        }
        let mut size = 0;
        while let Some(pcm) = answer.read().await? {
            size += pcm.len();
            on_audio(pcm);
        }
        match size {
            0 => Err(self.tts.error("its answer holds no audio")),
            // It would shift every later sample by a byte.
            _ if size % 2 == 1 => Err(self.tts.error("its audio ends in half a sample")),
            _ => Ok(()),
        }
    }
}
