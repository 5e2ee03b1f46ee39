//! Checks budgets as time passes, and tells receivers.

mod explain;
mod formats;
mod notice;
mod receiver;
pub(crate) mod routes;
mod state;
mod traffic;
mod watcher;

use std::num::{NonZeroU8, NonZeroU32};

use serde::{Deserialize, Deserializer, de};

pub(crate) use receiver::{Receiver, ReceiverEntry};
pub use watcher::Watcher;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AlertConfig {
    /// Of collectors that share a store, only one may check and send.
    enabled: bool,
    /// At most 255, which is inside the shortest window of 5 minutes.
    #[serde(deserialize_with = "up_to_255")]
    check_seconds: NonZeroU8,
    min_turns: NonZeroU32,
    min_clients: NonZeroU32,
    /// At most 255, so that the hour before a silence is still among the turns that are read.
    #[serde(deserialize_with = "up_to_255")]
    silence_minutes: NonZeroU8,
}

fn up_to_255<'de, D: Deserializer<'de>>(value: D) -> Result<NonZeroU8, D::Error> {
    NonZeroU8::deserialize(value).map_err(|_| de::Error::custom("not a whole number from 1 to 255"))
}

impl Default for AlertConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            check_seconds: const { NonZeroU8::new(60).unwrap() },
            min_turns: const { NonZeroU32::new(20).unwrap() },
            min_clients: const { NonZeroU32::new(3).unwrap() },
            silence_minutes: const { NonZeroU8::new(15).unwrap() },
        }
    }
}
