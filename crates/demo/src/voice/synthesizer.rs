//! A speech synthesizer that hums one note for each few letters.

use std::convert::Infallible;
use std::f32::consts::{PI, TAU};
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::time::{Instant, sleep_until};

use super::delays::time_of;

/// It streams, so its first sound does not depend on the length of the text.
const FIRST_AUDIO_MS: f64 = 200.0;
const SAMPLE_RATE: f32 = 24_000.0;
const NOTE_BYTES: usize = 8;
/// 120 ms, which are made five times as fast as they play.
const NOTE_SAMPLES: usize = 2880;
const NOTE_GAP: Duration = Duration::from_millis(24);
const PITCHES: [f32; 5] = [196.0, 220.0, 247.0, 294.0, 330.0];

#[derive(Deserialize)]
pub struct Request {
    input: String,
}

pub async fn speak(headers: HeaderMap, Json(request): Json<Request>) -> impl IntoResponse {
    let first_at = Instant::now() + time_of("tts", FIRST_AUDIO_MS, &headers);
    let pitch = |letters: &[u8]| PITCHES[usize::from(letters[0]) % PITCHES.len()];
    let pitches: Vec<_> = request.input.as_bytes().chunks(NOTE_BYTES).map(pitch).collect();
    let notes = stream::iter(pitches.into_iter().zip(0..)).then(move |(pitch, index)| async move {
        let pcm = note(pitch);
        sleep_until(first_at + NOTE_GAP * index).await;
        Ok::<_, Infallible>(pcm)
    });
    ([("content-type", "audio/pcm")], Body::from_stream(notes))
}

fn note(pitch: f32) -> Vec<u8> {
    let sample = |index: usize| {
        let angle = TAU * pitch * index as f32 / SAMPLE_RATE;
        // It swells within a millisecond or two, so that the reply has no silent lead.
        let loudness = (PI * index as f32 / NOTE_SAMPLES as f32).sin().sqrt();
        (4000.0 * loudness * (angle.sin() + 0.4 * (2.0 * angle).sin())) as i16
    };
    (0..NOTE_SAMPLES).flat_map(|index| sample(index).to_le_bytes()).collect()
}
