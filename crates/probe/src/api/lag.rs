//! Notices when the probe itself is late: a timer that fires late was kept waiting like any read.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::schedule::TIMER_SLACK;

const BEAT: Duration = Duration::from_millis(4);
/// Minutes' worth, even if every beat is late.
const MOST_KEPT: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct LagWatch(Arc<Mutex<Beats>>);

struct Beats {
    next_due: Instant,
    /// When each was due and when it came, oldest first.
    late: VecDeque<(Instant, Instant)>,
}

impl LagWatch {
    /// Beats for as long as the runtime lives.
    pub fn start() -> Self {
        let beats = Beats { next_due: Instant::now(), late: VecDeque::new() };
        let beats = Arc::new(Mutex::new(beats));
        let watch = Self(beats.clone());
        tokio::spawn(async move {
            loop {
                let due = beats.lock().beat(Instant::now());
                tokio::time::sleep_until(due.into()).await;
            }
        });
        watch
    }

    /// The longest hold-up that touched this stretch.
    pub fn during(&self, from: Instant, to: Instant) -> Duration {
        self.0.lock().during(from, to, Instant::now())
    }
}

impl Beats {
    /// Returns when the next is due.
    fn beat(&mut self, now: Instant) -> Instant {
        if now > self.next_due + TIMER_SLACK {
            if self.late.len() == MOST_KEPT {
                self.late.pop_front();
            }
            self.late.push_back((self.next_due, now));
        }
        self.next_due = now + BEAT;
        self.next_due
    }

    fn during(&self, from: Instant, to: Instant, now: Instant) -> Duration {
        // A read that was held up is taken just before or just after the beat that was.
        let first = self.late.partition_point(|&(_, came)| came + BEAT < from);
        let beats = self.late.range(first..).copied().chain([(self.next_due, now)]);
        let touching = beats.take_while(|&(due, _)| due <= to + BEAT);
        let longest = touching.map(|(due, came)| came.saturating_duration_since(due)).max();
        longest.unwrap_or_default().saturating_sub(TIMER_SLACK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hold_up_counts_only_for_the_moments_that_it_touched() {
        let zero = Instant::now();
        let at = |ms| zero + Duration::from_millis(ms);
        let mut beats = Beats { next_due: zero, late: VecDeque::new() };
        for ms in [0, 5, 10, 15, 51, 56, 61, 66] {
            beats.beat(at(ms));
        }
        let lag = |moment, now| beats.during(at(moment), at(moment), at(now)).as_millis();
        assert_eq!([lag(5, 67), lag(50, 67), lag(52, 67), lag(62, 67)], [0, 30, 30, 0]);
        // The beat that would tell of it has not had its turn yet.
        assert_eq!(lag(92, 92), 20);
    }
}
