//! Reads requests' bodies within limits of size, time and memory.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub(crate) const TIMEOUT: Duration = Duration::from_secs(15);
/// This much of a body takes no room, so that large ones never lock out the SDK's beacons.
pub(crate) const SMALL_BYTES: usize = 16 * 1024;

#[derive(Debug, PartialEq)]
pub(crate) enum Unread {
    TooLarge,
    Incomplete,
    Crowded,
}

/// The bodies of one kind of request that are in memory.
pub(crate) struct Bodies {
    most_bytes: usize,
    room: Arc<Semaphore>,
}

/// Gives its room back when the last view of it is dropped.
#[derive(Default)]
struct Held {
    bytes: Vec<u8>,
    room: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Bodies {
    /// Each may have `most_bytes`, and there is room for `at_once` of that size.
    pub fn new(most_bytes: usize, at_once: usize) -> Self {
        Self { most_bytes, room: Arc::new(Semaphore::new(most_bytes * at_once)) }
    }

    pub async fn read(&self, body: Body) -> Result<Bytes, Unread> {
        if body.size_hint().lower() > self.most_bytes as u64 {
            return Err(Unread::TooLarge);
        }
        let held = tokio::time::timeout(TIMEOUT, self.collect(body)).await;
        held.unwrap_or(Err(Unread::Incomplete)).map(Bytes::from_owner)
    }

    async fn collect(&self, mut body: Body) -> Result<Held, Unread> {
        let mut held = Held::default();
        while let Some(frame) = body.frame().await {
            let Ok(data) = frame.map_err(|_| Unread::Incomplete)?.into_data() else { continue };
            let length = held.bytes.len() + data.len();
            if length > self.most_bytes {
                return Err(Unread::TooLarge);
            }
            let needed = length.saturating_sub(SMALL_BYTES).min(data.len()) as u32;
            let room = self.room.clone().try_acquire_many_owned(needed);
            let room = room.map_err(|_| Unread::Crowded)?;
            match &mut held.room {
                Some(earlier) => earlier.merge(room),
                None => held.room = Some(room),
            }
            held.bytes.extend_from_slice(&data);
        }
        Ok(held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn large_bodies_wait_for_room_and_small_ones_never_do() {
        let bodies = Bodies::new(10 * SMALL_BYTES, 1);
        let read = |smalls: usize| bodies.read(vec![0; smalls * SMALL_BYTES].into());
        let held = [read(10).await.unwrap(), read(2).await.unwrap()];
        assert_eq!(read(2).await, Err(Unread::Crowded));
        assert_eq!(read(1).await.unwrap().len(), SMALL_BYTES);
        drop(held);
        assert!(read(10).await.is_ok());
        assert_eq!(read(11).await, Err(Unread::TooLarge));
    }
}
