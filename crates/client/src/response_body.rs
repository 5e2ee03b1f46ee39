//! A response's body, which knows when its frames came off the network.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Instant;

use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming, SizeHint};

use crate::connection::Lease;

/// Dropping it before its end cancels the exchange.
#[derive(Debug)]
pub struct ResponseBody {
    pub(crate) frames: Incoming,
    pub(crate) lease: Lease,
}

impl ResponseBody {
    /// When the frame just taken arrived: the same for all frames of one network read. Take frames
    /// promptly, as an HTTP/2 connection reads ahead.
    pub fn arrived_at(&self) -> Instant {
        self.lease.watch.last_read()
    }
}

impl Body for ResponseBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        Pin::new(&mut self.frames).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.frames.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.frames.size_hint()
    }
}
