//! A second vendor, for calls that the primary is too slow for or fails. The choice is made before
//! the reply's head goes to the client, so no reply is ever made of two.

mod held;
mod policy;
mod request;
mod switch;

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use http::{Request, StatusCode, header};
use parking_lot::Mutex;
use tokenglass_client::{Body, BoxError, Client, ClientError, Exchange, full};

use crate::StandbySettings;
use crate::call::Call;
use held::Room;
use policy::{Policy, Ticket};
use request::Movable;
pub(crate) use switch::{Failure, Reason, Switch};

type Sent = Result<Exchange, ClientError>;

pub(crate) struct Standby {
    settings: StandbySettings,
    client: Client,
    policy: Mutex<Policy>,
    room: Room,
    switches: [AtomicU64; Reason::ALL.len()],
    /// The trouble last logged, so that a long outage makes one line.
    complaint: Mutex<Option<String>>,
}

impl Standby {
    pub fn new(settings: StandbySettings) -> Self {
        Self {
            client: Client::new(settings.upstream.clone()),
            policy: Mutex::new(Policy::new(settings.threshold, settings.percent, Instant::now())),
            room: Room::default(),
            switches: Default::default(),
            complaint: Mutex::default(),
            settings,
        }
    }

    /// Tries each vendor at most once. Only a success of the standby's reaches the client.
    pub async fn send(
        self: &Arc<Self>,
        primary: &Client,
        request: Request<Body>,
        call: &mut Call,
    ) -> Sent {
        let (head, body) = request.into_parts();
        let held = match self.room.hold(body).await {
            Ok(held) => held,
            Err(body) => return primary.send(Request::from_parts(head, body)).await,
        };
        let to_primary = Request::from_parts(head.clone(), full(held.bytes.clone()));
        let Some(movable) = Movable::read(&head, primary.endpoint().base_path(), &held.bytes)
        else {
            return primary.send(to_primary).await;
        };

        let is_diverted = self.consult(Policy::diverts);
        if is_diverted {
            call.switch = Some(Box::new(Switch { reason: Reason::Slow, failures: Vec::new() }));
            if let Some(exchange) = self.attempt(&movable, call).await {
                return Ok(exchange);
            }
        }

        call.first_token = movable.asks_for_a_stream().then(|| FirstToken::awaited(self));
        let sent = primary.send(to_primary).await;
        let status = status_of(&sent);
        let Some(reason) = Reason::to_leave(status).filter(|_| !is_diverted) else { return sent };
        if let Err(error) = &sent {
            tracing::warn!("switching to the standby: {error}");
        }
        let failures = vec![Failure { at: Instant::now(), status }];
        (call.first_token, call.switch) = (None, Some(Box::new(Switch { reason, failures })));
        self.attempt(&movable, call).await.map_or(sent, Ok)
    }

    async fn attempt(&self, movable: &Movable<'_>, call: &mut Call) -> Option<Exchange> {
        let sent = match movable.addressed_to(&self.settings) {
            Ok(request) if movable.asks_for_a_stream() => self.ask_for_a_stream(request).await,
            Ok(request) => self.client.send(request).await.map_err(BoxError::from),
            Err(error) => Err(error.into()),
        };
        let status = status_of(&sent);
        let trouble = match sent {
            Ok(mut exchange) if exchange.response.status().is_success() => {
                // The client would send the standby's cookies to the primary.
                exchange.response.headers_mut().remove(header::SET_COOKIE);
                *self.complaint.lock() = None;
                return Some(exchange);
            }
            Ok(exchange) => format!("it answered {}", exchange.response.status()),
            Err(error) => error.to_string(),
        };
        if self.complaint.lock().replace(trouble.clone()).as_ref() != Some(&trouble) {
            tracing::warn!("the standby failed: {trouble}");
        }
        if Reason::to_leave(status).is_some() {
            self.consult(Policy::standby_failed);
        }
        let switch = call.switch.as_mut()?;
        switch.reason = Reason::Failed;
        switch.failures.push(Failure { at: Instant::now(), status });
        None
    }

    async fn ask_for_a_stream(&self, request: Request<Body>) -> Result<Exchange, BoxError> {
        let patience = self.settings.patience;
        let mut wait = Unanswered { standby: self, since: Some(Instant::now()) };
        let sent = tokio::time::timeout(patience, self.client.send(request)).await;
        wait.since = None;
        Ok(sent.map_err(|_| format!("no answer came within {patience:?}"))??)
    }

    fn consult<T>(&self, ask: impl FnOnce(&mut Policy, Instant) -> T) -> T {
        let mut policy = self.policy.lock();
        let was_diverting = policy.is_diverting();
        let answer = ask(&mut policy, Instant::now());
        let is_diverting = policy.is_diverting();
        drop(policy);
        let percent = self.settings.percent;
        match (was_diverting, is_diverting) {
            (false, true) => {
                tracing::warn!("the primary is slow: {percent}% of calls go to the standby")
            }
            (true, false) => tracing::info!("the primary has recovered, and gets all calls again"),
            _ => {}
        }
        answer
    }

    pub fn count(&self, switch: &Switch) {
        self.switches[switch.reason as usize].fetch_add(1, Relaxed);
    }

    /// In Prometheus's text format.
    pub fn metrics(&self) -> String {
        let mut page = format!(
            "# TYPE tokenglass_tap_diverting gauge\n\
             tokenglass_tap_diverting {}\n\
             # TYPE tokenglass_tap_switches_total counter\n",
            u8::from(self.policy.lock().is_diverting())
        );
        for reason in Reason::ALL {
            let (name, count) = (reason.name(), self.switches[reason as usize].load(Relaxed));
            let _ = writeln!(page, "tokenglass_tap_switches_total{{reason=\"{name}\"}} {count}");
        }
        page
    }
}

fn status_of<E>(sent: &Result<Exchange, E>) -> Option<StatusCode> {
    sent.as_ref().ok().map(|exchange| exchange.response.status())
}

/// Rests the standby when a client tires of waiting for it.
struct Unanswered<'a> {
    standby: &'a Standby,
    since: Option<Instant>,
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        if self.since.is_some_and(|since| since.elapsed() > self.standby.settings.threshold) {
            self.standby.consult(Policy::standby_failed);
        }
    }
}

/// Tells the policy how one wait for the primary ends.
pub(crate) struct FirstToken {
    standby: Arc<Standby>,
    ticket: Ticket,
    has_come: bool,
}

impl FirstToken {
    fn awaited(standby: &Arc<Standby>) -> Self {
        let ticket = standby.consult(Policy::sent_to_primary);
        Self { standby: standby.clone(), ticket, has_come: false }
    }

    pub fn came(mut self) {
        self.has_come = true;
    }
}

impl Drop for FirstToken {
    fn drop(&mut self) {
        let tell = if self.has_come { Policy::first_token } else { Policy::gave_up };
        self.standby.consult(|policy, now| tell(policy, self.ticket, now));
    }
}
