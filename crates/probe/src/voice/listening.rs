//! Waits for the SDK's last word on an utterance.

use std::time::Duration;

use anyhow::Result;
use tokenglass_model::{ClientReport, Outcome};
use tokio::time::{Instant, timeout_at};

use super::state::{Microphone, State};
use crate::browser::{Tab, reports};

const POLL: Duration = Duration::from_millis(250);
/// The SDK settles what it hears within this time.
const TIME_TO_SETTLE: Duration = Duration::from_secs(1);
/// With no turn begun by then, none will be. It allows for a page that is blocked for a while.
const TIME_TO_NOTICE: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Heard {
    /// The latest word on the latest turn.
    pub report: Option<ClientReport>,
    /// An earlier part of the recording was answered.
    was_split: bool,
}

impl Heard {
    /// Listens until the reply has ended, or until the round's time is up.
    pub async fn listen(tab: &mut Tab, recording_ends: Instant) -> Result<(Self, State)> {
        let (mut heard, deadline) = (Self::default(), recording_ends + tab.timeout);
        let mut until = recording_ends + TIME_TO_SETTLE;
        loop {
            while let Ok(event) = timeout_at(until.min(deadline), tab.next_event()).await {
                if let Some(report) = reports::read(&event?)? {
                    heard.note(report);
                }
            }
            let state = State::of(tab).await?;
            let now = Instant::now();
            let is_due = heard.report.is_none() && now < recording_ends + TIME_TO_NOTICE;
            // A report may have come in while the page was being asked.
            if !(state.is_measuring || is_due || tab.has_events()) || now >= deadline {
                return Ok((heard, state));
            }
            until = now + POLL;
        }
    }

    fn note(&mut self, report: ClientReport) {
        self.was_split |=
            self.report.as_ref().is_some_and(|last| last.id != report.id && is_answered(last));
        self.report = Some(report);
    }

    /// Why the round has no wait, or did not end well. A turn that looked fine takes that outcome.
    pub fn judge(&mut self, state: &State, spent: Duration, is_written: bool) -> Option<String> {
        let answered = self.report.as_ref().filter(|report| is_answered(report));
        let has_ended = answered.is_some_and(|report| report.marks.end.is_some());
        let (outcome, fault) = match answered {
            Some(_) if self.was_split || (has_ended && state.is_measuring) => {
                (Outcome::Interrupted, CUT_IN)
            }
            Some(_) if !has_ended => (Outcome::Truncated, STILL_REPLYING),
            Some(report) if report.outcome == Outcome::Ok => return None,
            Some(_) => (Outcome::Interrupted, CUT_IN),
            None if !state.has_been_quiet_for(spent) => (Outcome::Interrupted, CUT_IN),
            None if self.report.is_none() && !state.is_measuring => (Outcome::Error, NO_SPEECH),
            None if state.microphone == Microphone::Closed => (Outcome::Error, HUNG_UP),
            None if is_written => (Outcome::Error, NO_TEXT),
            None => (Outcome::Error, NO_SOUND),
        };
        self.report.iter_mut().for_each(|report| report.outcome = outcome);
        Some(fault.into())
    }
}

fn is_answered(report: &ClientReport) -> bool {
    report.marks.audible.or(report.marks.visible).is_some()
}

const CUT_IN: &str = "the agent spoke before the recording had ended; shorten its pauses, or if \
                      that was a late greeting, raise --settle";
const STILL_REPLYING: &str = "timed out while the reply went on; raise --timeout";
const NO_SPEECH: &str = "no speech was heard in the recording; give one of a spoken sentence";
const HUNG_UP: &str =
    "no reply came, and the page closed the microphone; check that its agent is up";
const NO_TEXT: &str = "no reply was painted in time; check --text, or raise --timeout";
const NO_SOUND: &str = "no reply was heard in time; raise --timeout, listen with --headful, or for \
                        a written reply give --text";
