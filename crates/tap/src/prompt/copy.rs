//! Copies a request's body as it passes, for as long as there is room.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::body::{Body as _, Frame, SizeHint};
use tokenglass_client::{Body, BoxError};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const LONGEST_BODY: usize = 4 << 20;

pub(super) struct Copy {
    pub bytes: Vec<u8>,
    /// One permit for each byte.
    room: OwnedSemaphorePermit,
}

impl Copy {
    fn extend(&mut self, bytes: &[u8]) -> Option<()> {
        if self.bytes.len() + bytes.len() > LONGEST_BODY {
            return None;
        }
        let more = self.room.semaphore().clone().try_acquire_many_owned(bytes.len() as u32);
        self.room.merge(more.ok()?);
        self.bytes.extend_from_slice(bytes);
        Some(())
    }
}

pub(super) struct Copying<F> {
    body: Body,
    copy: Option<(Copy, F)>,
}

impl<F: FnOnce(Copy)> Copying<F> {
    pub fn new(body: Body, room: &Arc<Semaphore>, when_whole: F) -> Self {
        let may_fit = body.size_hint().lower() <= LONGEST_BODY as u64;
        let room = room.clone().try_acquire_many_owned(0).ok().filter(|_| may_fit);
        Self { body, copy: room.map(|room| (Copy { bytes: Vec::new(), room }, when_whole)) }
    }
}

impl<F: FnOnce(Copy) + Unpin> hyper::body::Body for Copying<F> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(context)).transpose()?;
        let bytes = frame.as_ref().and_then(Frame::data_ref);
        if let Some(bytes) = bytes {
            self.copy.take_if(|(copy, _)| copy.extend(bytes).is_none());
        }
        if (bytes.is_none() || self.body.is_end_stream())
            && let Some((copy, when_whole)) = self.copy.take()
        {
            when_whole(copy);
        }
        Poll::Ready(frame.map(Ok))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
