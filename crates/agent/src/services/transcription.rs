//! `POST /audio/transcriptions`

use serde::Deserialize;
use tokenglass_voice::SAMPLE_RATE;

use super::{ServiceError, Services};
use crate::switches::Delays;

pub(crate) struct Transcript {
    pub text: String,
    /// The geometric mean of its tokens' probabilities, where the service gives them.
    pub confidence: Option<f64>,
}

#[derive(Deserialize)]
struct Transcription {
    text: String,
    logprobs: Option<Vec<Scored>>,
    segments: Option<Vec<Scored>>,
}

#[derive(Deserialize)]
struct Scored {
    #[serde(alias = "avg_logprob")]
    logprob: Option<f64>,
}

impl Services {
    pub async fn transcribe(
        &self,
        audio: &[i16],
        delays: Option<Delays>,
    ) -> Result<Transcript, ServiceError> {
        let model = self.asr.service.model.as_str();
        // OpenAI's newer models refuse verbose_json, and score tokens in place of segments.
        let format: &[_] = if model.starts_with("gpt-") {
            &[("response_format", "json"), ("include[]", "logprobs")]
        } else {
            &[("response_format", "verbose_json")]
        };
        let boundary = format!("{:032x}", fastrand::u128(..));
        let form = form(&boundary, &[&[("model", model)], format].concat(), &wav(audio));
        let content_type = format!("multipart/form-data; boundary={boundary}");
        let answer = self.asr.post("/audio/transcriptions", &content_type, form, delays).await?;

        let Transcription { text, logprobs, segments } = answer.json().await?;
        let scores = logprobs.or(segments).filter(|scores| !scores.is_empty());
        let confidence = scores.and_then(|scores| {
            let sum: f64 = scores.iter().map(|score| score.logprob).sum::<Option<_>>()?;
            Some((sum / scores.len() as f64).exp())
        });
        Ok(Transcript { text: text.trim().to_owned(), confidence })
    }
}

fn form(boundary: &str, fields: &[(&str, &str)], wav: &[u8]) -> Vec<u8> {
    let opening = format!("--{boundary}\r\nContent-Disposition: form-data; name=");
    let fields =
        fields.iter().map(|(name, value)| format!("{opening}\"{name}\"\r\n\r\n{value}\r\n"));
    let file = "\"file\"; filename=\"speech.wav\"\r\nContent-Type: audio/wav\r\n\r\n";
    let head = fields.collect::<String>() + &opening + file;
    [head.as_bytes(), wav, format!("\r\n--{boundary}--\r\n").as_bytes()].concat()
}

fn wav(audio: &[i16]) -> Vec<u8> {
    let size = audio.len() as u32 * 2;
    let header: [&[u8]; 8] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        // A chunk of 16 bytes: PCM, in one channel.
        b"WAVEfmt \x10\0\0\0\x01\0\x01\0",
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * 2).to_le_bytes(),
        // 2 bytes a frame, 16 bits a sample.
        b"\x02\0\x10\0",
        b"data",
        &size.to_le_bytes(),
    ];
    let mut file = header.concat();
    file.extend(audio.iter().flat_map(|sample| sample.to_le_bytes()));
    file
}
