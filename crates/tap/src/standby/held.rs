//! Holds a request's body, so that it can be sent twice.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::{Body as _, Frame};
use tokenglass_client::{Body, BoxError};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const LONGEST_BODY: usize = 4 << 20;
/// For all bodies together.
const MOST_BYTES_HELD: usize = 64 << 20;

pub(super) struct Room(Arc<Semaphore>);

impl Default for Room {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_BYTES_HELD)))
    }
}

pub(super) struct Held {
    pub bytes: Bytes,
    /// One for each byte.
    _permits: OwnedSemaphorePermit,
}

impl Room {
    /// A body that does not fit, breaks off or has trailers comes back, to be sent once as it is.
    pub async fn hold(&self, mut body: Body) -> Result<Held, Body> {
        let take = |bytes: usize| self.0.clone().try_acquire_many_owned(bytes as u32).ok();
        let may_fit = body.size_hint().lower() <= LONGEST_BODY as u64;
        let Some(mut permits) = take(0).filter(|_| may_fit) else { return Err(body) };
        let mut bytes = Vec::new();
        while let Some(frame) = body.frame().await {
            if let Some(data) = frame.as_ref().ok().and_then(Frame::data_ref)
                && bytes.len() + data.len() <= LONGEST_BODY
                && let Some(more) = take(data.len())
            {
                permits.merge(more);
                bytes.extend_from_slice(data);
            } else {
                let read = vec![Ok(Frame::data(bytes.into())), frame].into_iter();
                return Err(Resumed { read, rest: body }.boxed_unsync());
            }
        }
        Ok(Held { bytes: bytes.into(), _permits: permits })
    }
}

struct Resumed {
    read: std::vec::IntoIter<Result<Frame<Bytes>, BoxError>>,
    rest: Body,
}

impl hyper::body::Body for Resumed {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        match self.read.next() {
            Some(frame) => Poll::Ready(Some(frame)),
            None => Pin::new(&mut self.rest).poll_frame(context),
        }
    }
}
