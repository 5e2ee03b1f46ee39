//! A speech recogniser that hears only how long someone spoke.

use axum::Json;
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use serde_json::{Value, json};

use super::delays::time_of;

const USUAL_MS: f64 = 250.0;
const QUESTION: &str = "How long did I wait for this answer?";
const UNFINISHED: &str = "Can you tell me the";
/// 20 ms of the agent's 16-bit samples at 16 kHz.
const FRAME_BYTES: usize = 640;
const FRAMES_OF_A_QUESTION: usize = 40;
const WAV_HEADER: usize = 44;

pub async fn transcribe(
    headers: HeaderMap,
    form: Bytes,
) -> Result<Json<Value>, (StatusCode, &'static str)> {
    let done = tokio::time::sleep(time_of("asr", USUAL_MS, &headers));
    let file = form.windows(4).position(|start| start == b"RIFF");
    let pcm = file.and_then(|start| form.get(start + WAV_HEADER..));
    let pcm = pcm.ok_or((StatusCode::BAD_REQUEST, "the form holds no WAV file"))?;
    let text = if spoken_frames(pcm) < FRAMES_OF_A_QUESTION { UNFINISHED } else { QUESTION };
    done.await;
    Ok(Json(json!({"text": text, "segments": [{"text": text, "avg_logprob": -0.05}]})))
}

/// From the first loud frame to the last.
fn spoken_frames(pcm: &[u8]) -> usize {
    let peak =
        |frame: &[u8]| frame.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).max();
    // The last frame is left out, since the form's closing boundary would pass for a shout.
    let peaks: Vec<_> = pcm.chunks_exact(FRAME_BYTES).rev().skip(1).filter_map(peak).collect();
    let loud = peaks.iter().max().map_or(0, |loudest| loudest / 10);
    let ends =
        (peaks.iter().position(|&peak| peak > loud), peaks.iter().rposition(|&peak| peak > loud));
    ends.0.zip(ends.1).map_or(0, |(first, last)| last - first + 1)
}
