//! Takes one round at a time on one connection.

use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use bytes::Bytes;
use http::{HeaderMap, Request, StatusCode, Version, header};
use tokenglass_client::{ClientError, ConnectTimings, Lane, Part};
use tokenglass_model::Outcome;
use tokenglass_stream::{Ending, Framing, Measurement, Meter};
use tokio::time::timeout;

use super::lag::LagWatch;
use super::{Call, report};
use crate::{Kind, Prober, Round, Start, new_report};

pub(super) struct Caller {
    call: Rc<Call>,
    lag: LagWatch,
    lane: Lane,
    /// The last reply was read to its end, so its connection should still be open.
    is_connected: bool,
}

/// What a round has seen so far, which outlives a timeout.
#[derive(Default)]
struct Seen {
    head: Option<Head>,
    /// Absent where the body is no model's reply.
    meter: Option<Meter>,
}

#[derive(Clone, Copy)]
pub(super) struct Head {
    pub status: StatusCode,
    pub version: Version,
    pub connected: Option<ConnectTimings>,
}

pub(super) enum End {
    Body(Ending),
    NoAnswer(ClientError),
    TimedOut,
}

impl Caller {
    pub fn new(call: Rc<Call>, lag: LagWatch) -> Self {
        Self { lane: Lane::new(&call.client), call, lag, is_connected: false }
    }

    async fn exchange(
        &mut self,
        request: Request<Bytes>,
        submitted: Instant,
        seen: &mut Seen,
    ) -> End {
        // A body that is no reply is read too, which keeps the connection for the next round.
        match self.lane.exchange(request, |part| seen.take(part, submitted)).await {
            Ok(()) => End::Body(Ending::Closed),
            Err(_) if seen.head.is_some() => End::Body(Ending::Broke),
            Err(error) => End::NoAnswer(error),
        }
    }
}

impl Seen {
    fn take(&mut self, part: Part, submitted: Instant) {
        match (part, &mut self.meter) {
            (Part::Head(head, connected), meter) => {
                self.head = Some(Head { status: head.status, version: head.version, connected });
                *meter = meter_for(&head.headers).filter(|_| head.status.is_success());
            }
            (Part::Data(bytes, at), Some(meter)) => {
                meter.read(at.saturating_duration_since(submitted), bytes);
            }
            (Part::Trailers(trailers), Some(meter)) => read_server_timing(meter, &trailers),
            (_, None) => {}
        }
    }
}

impl Prober for Caller {
    async fn round(&mut self, start: Start) -> Result<Round> {
        if start.kind == Kind::Cold {
            (self.lane, self.is_connected) = (Lane::new(&self.call.client), false);
        }
        let mut report = new_report(Outcome::Ok);
        let (request, mut seen) = (self.call.request(report.id)?, Seen::default());

        let began = Instant::now();
        let submitted = start.scheduled.unwrap_or(began);
        let end = timeout(start.timeout, self.exchange(request, submitted, &mut seen)).await;
        let (end, duration) = (end.unwrap_or(End::TimedOut), submitted.elapsed());

        let ending = if let End::Body(ending) = end { ending } else { Ending::Broke };
        let reply: Option<Measurement> = seen.meter.map(|meter| meter.finish(ending));
        let is_new = match (seen.head, &end) {
            (Some(head), _) => head.connected.is_some(),
            (None, End::NoAnswer(ClientError::Http { .. }) | End::TimedOut) => !self.is_connected,
            (None, _) => true,
        };
        self.is_connected = ending == Ending::Closed;

        let connecting = seen.head.and_then(|head| head.connected).map(|timings| timings.total());
        let sending = self.lag.during(began, began + connecting.unwrap_or_default());
        let first_output = reply.as_ref().and_then(|reply| Some(submitted + reply.first_output?));
        let reading = first_output.map(|at| self.lag.during(at, at));

        let failure = report::failure(&end, seen.head, reply.as_ref());
        let (outcome, err) = failure.unzip();
        report.outcome = outcome.unwrap_or(Outcome::Ok);
        report::describe(&mut report, &self.call.subject, seen.head, reply, duration);
        Ok(Round {
            kind: if is_new { Kind::Cold } else { Kind::Warm },
            submitted,
            report,
            err,
            lag: Some(sending.max(reading.unwrap_or_default())),
        })
    }
}

fn meter_for(headers: &HeaderMap) -> Option<Meter> {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let has_length = headers.contains_key(header::CONTENT_LENGTH);
    let mut meter = Meter::new(Framing::of(text(header::CONTENT_TYPE), has_length)?);
    read_server_timing(&mut meter, headers);
    matches!(text(header::CONTENT_ENCODING), "" | "identity").then_some(meter)
}

fn read_server_timing(meter: &mut Meter, headers: &HeaderMap) {
    let lines = headers.get_all("server-timing").iter().filter_map(|line| line.to_str().ok());
    meter.server_timing(&lines.collect::<Vec<_>>().join(","));
}
