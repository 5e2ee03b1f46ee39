//! Takes one round at a time on one connection.

use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use http::{HeaderMap, Request, StatusCode, Version, header};
use http_body_util::BodyExt;
use tokenglass_client::{Body, Client, ClientError, ConnectTimings, Exchange};
use tokenglass_model::Outcome;
use tokenglass_stream::{Ending, Framing, Measurement, Meter};
use tokio::time::timeout;

use super::lag::LagWatch;
use super::{Call, report};
use crate::{Kind, Prober, Round, Start, new_report};

pub(super) struct Caller {
    call: Rc<Call>,
    lag: LagWatch,
    client: Client,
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
        Self { client: call.client.clone(), call, lag, is_connected: false }
    }

    async fn exchange(&self, request: Request<Body>, submitted: Instant, seen: &mut Seen) -> End {
        let Exchange { response, connected } = match self.client.send(request).await {
            Ok(exchange) => exchange,
            Err(error) => return End::NoAnswer(error),
        };
        let (head, mut body) = response.into_parts();
        seen.head = Some(Head { status: head.status, version: head.version, connected });
        seen.meter = meter_for(&head.headers).filter(|_| head.status.is_success());
        // Any other body is read too, which keeps the connection for the next round.
        while let Some(frame) = body.frame().await {
            let Ok(frame) = frame else { return End::Body(Ending::Broke) };
            let Some(meter) = &mut seen.meter else { continue };
            if let Some(bytes) = frame.data_ref() {
                meter.read(body.arrived_at().saturating_duration_since(submitted), bytes);
            } else if let Some(trailers) = frame.trailers_ref() {
                read_server_timing(meter, trailers);
            }
        }
        End::Body(Ending::Closed)
    }
}

impl Prober for Caller {
    async fn round(&mut self, start: Start) -> Result<Round> {
        if start.kind == Kind::Cold {
            (self.client, self.is_connected) = (self.client.afresh(), false);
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
        // The client's own tasks take a finished connection back, and need a turn to do so.
        tokio::task::yield_now().await;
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
