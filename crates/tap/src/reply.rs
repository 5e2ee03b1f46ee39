//! The upstream's body on its way to the client: each frame at once, and as it is.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use hyper::body::{Body, Frame, SizeHint};
use tokenglass_client::{BoxError, ResponseBody};
use tokenglass_stream::Ending;
use tokio::time::{Sleep, sleep};

use crate::call::Call;

/// When a body fails, hyper discards what it has not yet written. This lets it write first.
const PAUSE_BEFORE_FAILING: Duration = Duration::from_millis(20);

pub(crate) struct Reply {
    body: ResponseBody,
    call: Option<Call>,
    failure: Option<(Pin<Box<Sleep>>, hyper::Error)>,
}

impl Reply {
    pub fn new(body: ResponseBody, call: Option<Call>) -> Self {
        let mut reply = Self { body, call, failure: None };
        reply.notice_the_end();
        reply
    }

    /// hyper does not poll a body past its stated length.
    fn notice_the_end(&mut self) {
        if self.body.is_end_stream() {
            self.end(Ending::Closed);
        }
    }

    fn end(&mut self, ending: Ending) {
        if let Some(call) = self.call.take() {
            call.end(ending);
        }
    }

    fn observe(&mut self, frame: &Frame<Bytes>) {
        let Some(call) = &mut self.call else { return };
        if let Some(bytes) = frame.data_ref() {
            call.read(self.body.arrived_at(), bytes);
            self.notice_the_end();
        } else if let Some(trailers) = frame.trailers_ref() {
            call.read_server_timing(trailers);
            self.end(Ending::Closed);
        }
    }
}

impl Body for Reply {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        if let Some((pause, _)) = &mut self.failure {
            ready!(pause.as_mut().poll(context));
            // As text, or an HTTP/2 reset with NO_ERROR would be passed on as such.
            return Poll::Ready(
                self.failure.take().map(|(_, error)| Err(error.to_string().into())),
            );
        }
        match ready!(Pin::new(&mut self.body).poll_frame(context)) {
            Some(Ok(frame)) => {
                self.observe(&frame);
                Poll::Ready(Some(Ok(frame)))
            }
            Some(Err(error)) => {
                self.end(Ending::Broke);
                self.failure = Some((Box::pin(sleep(PAUSE_BEFORE_FAILING)), error));
                self.poll_frame(context)
            }
            None => {
                self.end(Ending::Closed);
                Poll::Ready(None)
            }
        }
    }

    fn is_end_stream(&self) -> bool {
        self.failure.is_none() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
