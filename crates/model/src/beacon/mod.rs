//! Reads the body of `POST /v1/beacons` into evidence.
//!
//! A malformed turn is refused with the name of its field, and the rest of its batch is kept. A
//! well-formed value that cannot be true is dropped with a reason, and its turn is kept.

mod check;
mod clock;
mod fields;
mod labels;
pub mod limits;
mod report;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::{ClientReport, Timestamp};
pub use check::{check, check_notes, refuse_drops};
use clock::DeviceClock;

const VERSION: f64 = 1.0;

#[derive(Debug, Default)]
pub struct Beacon {
    pub reports: Vec<ClientReport>,
    pub rejected: Vec<Invalid>,
}

/// A field that could not be read.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema, thiserror::Error)]
#[error("{field}: {message}")]
pub struct Invalid {
    pub field: String,
    pub message: String,
}

impl Invalid {
    pub fn new(field: impl Into<String>, message: impl ToString) -> Self {
        Self { field: field.into(), message: message.to_string() }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BeaconError {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("turns: a beacon may hold {most} turns, and this one has {0}", most = limits::TURNS)]
    TooManyTurns(usize),
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"version\" and \"turns\"")]
struct Envelope<'a> {
    version: Option<Value>,
    sent_at: Option<Value>,
    #[serde(borrow)]
    turns: Option<&'a RawValue>,
}

pub fn parse(body: &[u8], received_at: Timestamp) -> Result<Beacon, BeaconError> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let envelope: Envelope = serde_json::from_slice(body)
        .map_err(|error| Invalid::new("body", format!("not a JSON beacon: {error}")))?;

    if envelope.version.and_then(|version| version.as_f64()) != Some(VERSION) {
        return Err(Invalid::new("version", format!("expected the number {VERSION}")).into());
    }
    let sent_at = envelope.sent_at.map(|value| timestamp("sent_at", &value)).transpose()?;
    let clock = DeviceClock::new(sent_at, received_at);
    let turns: Vec<&RawValue> = (envelope.turns)
        .and_then(|turns| serde_json::from_str(turns.get()).ok())
        .ok_or_else(|| Invalid::new("turns", "expected a list of turns"))?;
    if turns.len() > limits::TURNS {
        return Err(BeaconError::TooManyTurns(turns.len()));
    }

    let mut beacon = Beacon::default();
    for (index, turn) in turns.into_iter().enumerate() {
        match report::parse(turn, clock) {
            Ok(report) => beacon.reports.push(report),
            Err(Invalid { field, message }) => {
                let dot = if field.is_empty() { "" } else { "." };
                beacon.rejected.push(Invalid::new(format!("turns[{index}]{dot}{field}"), message));
            }
        }
    }
    Ok(beacon)
}

fn timestamp(field: &str, value: &Value) -> Result<Timestamp, Invalid> {
    (value.as_f64().map(|ms| Timestamp(ms as i64)))
        .ok_or_else(|| Invalid::new(field, "expected milliseconds since 1970, as a number"))
}
