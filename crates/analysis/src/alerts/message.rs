//! One message to a receiver, and the attempts at delivering it.

use serde::{Deserialize, Serialize};
use tokenglass_model::Timestamp;
use utoipa::ToSchema;

use super::{HOUR_MS, MINUTE_MS};
use crate::budgets::Severity;

const FIRST_PAUSE_MS: i64 = 2000;
const LONGEST_PAUSE_MS: i64 = 15 * MINUTE_MS;
/// About a day, with the pauses above.
const MOST_ATTEMPTS: u32 = 9 + (24 * HOUR_MS / LONGEST_PAUSE_MS) as u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Firing,
    Resolved,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Delivery {
    Waiting { next_attempt_at: Timestamp },
    Delivered { at: Timestamp },
    GivenUp { at: Timestamp },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AlertMessage)]
pub struct Message {
    /// The same in every attempt, so that a receiver can drop a repeat.
    pub id: String,
    pub status: News,
    pub severity: Severity,
    pub delivery: Delivery,
    pub attempts: u32,
    /// Why the latest attempt failed.
    pub error: Option<String>,
}

impl Message {
    pub(super) fn new(id: String, status: News, severity: Severity, now: Timestamp) -> Self {
        let delivery = Delivery::Waiting { next_attempt_at: now };
        Self { id, status, severity, delivery, attempts: 0, error: None }
    }

    pub fn due_at(&self) -> Option<Timestamp> {
        match self.delivery {
            Delivery::Waiting { next_attempt_at } => Some(next_attempt_at),
            Delivery::Delivered { .. } | Delivery::GivenUp { .. } => None,
        }
    }

    /// Books the next attempt too, in case the outcome of this one is never recorded.
    pub fn begin_attempt(&mut self, now: Timestamp) {
        let pause = (FIRST_PAUSE_MS << self.attempts.min(20)).min(LONGEST_PAUSE_MS);
        self.attempts += 1;
        self.delivery = Delivery::Waiting { next_attempt_at: now.plus_ms(pause) };
    }

    pub fn succeed(&mut self, now: Timestamp) {
        self.delivery = Delivery::Delivered { at: now };
        self.error = None;
    }

    /// `asked_pause_ms` is the receiver's own `Retry-After`, or 0.
    pub fn fail(&mut self, error: String, asked_pause_ms: i64, now: Timestamp) {
        if self.attempts >= MOST_ATTEMPTS {
            return self.give_up(error, now);
        }
        let asked = now.plus_ms(asked_pause_ms.min(LONGEST_PAUSE_MS));
        let next_attempt_at = self.due_at().map_or(asked, |booked| booked.max(asked));
        self.delivery = Delivery::Waiting { next_attempt_at };
        self.error = Some(error);
    }

    pub fn give_up(&mut self, error: String, now: Timestamp) {
        self.delivery = Delivery::GivenUp { at: now };
        self.error = Some(error);
    }
}
