//! Waits for the SDK's last word on a round.

use std::time::Duration;

use anyhow::Result;
use tokenglass_model::{ClientReport, Dimension, Outcome};
use tokio::time::{Instant, timeout_at};

use super::injection::{self, Message};
use crate::browser::Tab;

/// How long an app gets to try again after an attempt that showed no answer.
const TIME_TO_RETRY: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(250);
const MOST_NOTES: usize = 4;

#[derive(Default)]
pub struct Heard {
    pub report: Option<ClientReport>,
    notes: Vec<String>,
    has_left_page: bool,
    /// A later request of the round has not ended.
    is_under_way: bool,
}

impl Heard {
    /// One key press can be reported several times, as for a retry, a tool call or a title.
    pub async fn listen(&mut self, tab: &mut Tab, prompt: &str, deadline: Instant) -> Result<()> {
        let mut until = deadline;
        loop {
            while let Ok(event) = timeout_at(until, tab.next_event()).await {
                let event = event?;
                self.has_left_page |= event.method == "Runtime.executionContextsCleared";
                match injection::read(&event, prompt)? {
                    Some(Message::Report(report)) => {
                        let is_shown = report.marks.dom.is_some();
                        let wait = if is_shown { Duration::ZERO } else { TIME_TO_RETRY };
                        until = deadline.min(Instant::now() + wait);
                        self.report = Some(*report);
                    }
                    Some(Message::Note(note)) if !self.notes.contains(&note) => {
                        self.notes.push(note)
                    }
                    _ => {}
                }
            }
            if self.report.is_none() {
                return Ok(());
            }
            self.is_under_way = tab.is_measuring().await?;
            // A report may have come in while the page was being asked.
            if !(self.is_under_way || tab.has_events()) || Instant::now() >= deadline {
                return Ok(());
            }
            until = deadline.min(Instant::now() + POLL);
        }
    }

    pub fn has_unseen_answer(&self) -> bool {
        let marks = self.report.as_ref().map(|report| report.marks);
        marks.is_some_and(|marks| marks.first_answer.is_some() && marks.dom.is_none())
    }

    /// Why the round has no visible time, or did not end well.
    pub fn fault(&self) -> Option<String> {
        let Some(report) = &self.report else { return Some(self.explain_silence()) };
        Some(match (report.outcome, report.marks) {
            (Outcome::Ok, _) if self.is_under_way => {
                "timed out while a further reply was due".into()
            }
            (Outcome::Ok, marks) if marks.visible.is_some() => return None,
            (Outcome::Ok, marks) if marks.first_answer.is_none() => {
                "the reply held no answer".into()
            }
            (Outcome::Ok, _) => {
                "a reply came, but was not seen on the page; name its element with --reply".into()
            }
            (outcome, _) => match report.dimensions.get(&Dimension::Status) {
                Some(status) => format!("the reply ended as {} (HTTP {status})", outcome.name()),
                None => format!("the reply ended as {}", outcome.name()),
            },
        })
    }

    fn explain_silence(&self) -> String {
        let cause = if self.has_left_page {
            "sending loaded another page, which ends the measurement".into()
        } else if self.notes.is_empty() {
            "if it is slow, raise --timeout, and if Enter does not send, give --send".into()
        } else {
            let latest = &self.notes[self.notes.len().saturating_sub(MOST_NOTES)..];
            format!(
                "a reply that is not streamed needs --match; the SDK said: {}",
                latest.join(" | ")
            )
        };
        format!("timed out with no finished reply; {cause}")
    }
}
