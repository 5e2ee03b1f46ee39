//! When to move calls to the standby, and when to move them back. No I/O: the caller is the clock.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

/// The median is of this many of the primary's latest calls.
const MOST_SAMPLES: usize = 15;
const FEWEST_SAMPLES: usize = 5;
const OLDEST_SAMPLE: Duration = Duration::from_secs(300);
/// The primary has recovered only below this share of the threshold.
const RECOVERED: f64 = 0.75;
/// How long it must stay so. A relapse doubles it, as the lighter load may be all that helped.
const FIRST_CALM: Duration = Duration::from_secs(30);
const LONGEST_CALM: Duration = Duration::from_secs(480);
/// Whatever the share, the primary gets a call this often, or its recovery would go unseen.
const TRIAL_EVERY: Duration = Duration::from_secs(5);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(10);

/// A streamed call that waits for the primary's first token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(u64);

#[derive(Debug, Clone, Copy)]
enum State {
    Normal { recovered_at: Option<Instant> },
    Diverting { calm_since: Option<Instant> },
}

pub(super) struct Policy {
    threshold: Duration,
    percent: u32,
    state: State,
    needed_calm: Duration,
    /// When each became known, and its wait.
    samples: VecDeque<(Instant, Duration)>,
    waiting: BTreeMap<Ticket, Instant>,
    tickets: u64,
    /// In hundredths of a call. It spreads the standby's share evenly.
    owed: u32,
    next_trial: Instant,
    standby_rests_until: Instant,
}

impl Policy {
    pub fn new(threshold: Duration, percent: u8, now: Instant) -> Self {
        Self {
            threshold,
            percent: percent.into(),
            state: State::Normal { recovered_at: None },
            needed_calm: FIRST_CALM,
            samples: VecDeque::new(),
            waiting: BTreeMap::new(),
            tickets: 0,
            owed: 0,
            next_trial: now,
            standby_rests_until: now,
        }
    }

    pub fn is_diverting(&self) -> bool {
        matches!(self.state, State::Diverting { .. })
    }

    /// Whether the next call goes to the standby first.
    pub fn diverts(&mut self, now: Instant) -> bool {
        self.review(now);
        if self.is_diverting() && now >= self.standby_rests_until && now < self.next_trial {
            self.owed += self.percent;
        }
        let is_diverted = self.owed >= 100;
        if is_diverted {
            self.owed -= 100;
        }
        is_diverted
    }

    pub fn sent_to_primary(&mut self, now: Instant) -> Ticket {
        self.next_trial = now + TRIAL_EVERY;
        self.tickets += 1;
        self.waiting.insert(Ticket(self.tickets), now);
        Ticket(self.tickets)
    }

    pub fn first_token(&mut self, ticket: Ticket, now: Instant) {
        self.review(now);
        if let Some(sent) = self.waiting.remove(&ticket) {
            self.samples.push_back((now, now - sent));
            self.review(now);
        }
    }

    /// A call that ends without a token says nothing, unless it was late already.
    pub fn gave_up(&mut self, ticket: Ticket, now: Instant) {
        self.review(now);
        self.waiting.remove(&ticket);
    }

    pub fn standby_failed(&mut self, now: Instant) {
        self.standby_rests_until = now + REST_AFTER_FAILURE;
    }

    fn review(&mut self, now: Instant) {
        // A call counts as slow once it is late. A primary that hangs would never report otherwise.
        while let Some(oldest) = self.waiting.first_entry()
            && now - *oldest.get() > self.threshold
        {
            self.samples.push_back((now, now - oldest.remove()));
        }
        let stale = self.samples.partition_point(|&(at, _)| now - at > OLDEST_SAMPLE);
        self.samples.drain(..stale.max(self.samples.len().saturating_sub(MOST_SAMPLES)));

        let median = self.median();
        let is_slow = median.is_some_and(|median| median > self.threshold);
        let is_calm = median.is_none_or(|median| median <= self.threshold.mul_f64(RECOVERED));
        self.state = match self.state {
            State::Normal { recovered_at } if is_slow => {
                let is_relapse = recovered_at.is_some_and(|at| now - at < LONGEST_CALM);
                self.needed_calm =
                    if is_relapse { LONGEST_CALM.min(self.needed_calm * 2) } else { FIRST_CALM };
                State::Diverting { calm_since: None }
            }
            State::Diverting { calm_since: Some(at) }
                if is_calm && now - at >= self.needed_calm =>
            {
                State::Normal { recovered_at: Some(now) }
            }
            State::Diverting { calm_since } => {
                State::Diverting { calm_since: is_calm.then(|| calm_since.unwrap_or(now)) }
            }
            normal @ State::Normal { .. } => normal,
        };
    }

    fn median(&self) -> Option<Duration> {
        let mut waits: Vec<_> = self.samples.iter().map(|&(_, wait)| wait).collect();
        waits.sort_unstable();
        (waits.len() >= FEWEST_SAMPLES).then(|| waits[(waits.len() - 1) / 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(ms: u64) -> Duration {
        Duration::from_millis(ms)
    }

    /// One call a second.
    struct Traffic {
        policy: Policy,
        now: Instant,
        changes: usize,
    }

    impl Traffic {
        fn new(percent: u8) -> Self {
            let now = Instant::now();
            Self { policy: Policy::new(ms(800), percent, now), now, changes: 0 }
        }

        /// Returns how many calls were diverted. `wait` is told whether any are being so.
        fn run(&mut self, calls: usize, mut wait: impl FnMut(bool) -> u64) -> usize {
            let mut diverted = 0;
            for _ in 0..calls {
                let was_diverting = self.policy.is_diverting();
                if self.policy.diverts(self.now) {
                    diverted += 1;
                } else {
                    let ticket = self.policy.sent_to_primary(self.now);
                    self.policy.first_token(ticket, self.now + ms(wait(was_diverting)));
                }
                self.changes += usize::from(was_diverting != self.policy.is_diverting());
                self.now += ms(1000);
            }
            diverted
        }
    }

    #[test]
    fn moves_the_share_while_the_median_is_slow_and_then_moves_it_back() {
        let mut traffic = Traffic::new(50);
        assert_eq!(traffic.run(100, |_| 800), 0);
        assert_eq!(traffic.run(8, |_| 801), 0);
        assert_eq!(traffic.run(100, |_| 801), 50);
        // Eight calls turn the median, and then it must stay low for 30 seconds.
        assert_eq!(traffic.run(44, |_| 300), 22);
        traffic.run(2, |_| 300);
        assert_eq!((traffic.run(100, |_| 300), traffic.changes), (0, 2));
    }

    #[test]
    fn a_slow_minority_moves_nothing() {
        let mut waits = [990, 300, 300].into_iter().cycle();
        assert_eq!(Traffic::new(50).run(1000, |_| waits.next().unwrap_or(0)), 0);
    }

    #[test]
    fn does_not_flap_around_the_threshold() {
        for seed in 0..10 {
            let (mut traffic, mut dice) = (Traffic::new(50), fastrand::Rng::with_seed(seed));
            traffic.run(1000, |_| dice.u64(610..990));
            assert_eq!(traffic.changes, 1, "seed {seed}");
        }
    }

    #[test]
    fn waits_longer_each_time_that_the_full_load_slows_the_primary_again() {
        let mut traffic = Traffic::new(50);
        let diverted = traffic.run(3600, |is_relieved| if is_relieved { 300 } else { 990 });
        assert!(traffic.changes <= 21 && diverted > 1700, "{} {diverted}", traffic.changes);
    }

    #[test]
    fn sees_a_recovery_even_when_all_calls_move() {
        let mut traffic = Traffic::new(100);
        traffic.run(5, |_| 990);
        assert_eq!(traffic.run(100, |_| 990), 80);
        traffic.run(75, |_| 300);
        assert!(!traffic.policy.is_diverting());
    }

    #[test]
    fn a_primary_that_hangs_is_slow_and_calls_that_leave_early_are_not() {
        for (patience, is_slow) in [(700, false), (900, true)] {
            let Traffic { mut policy, now, .. } = Traffic::new(100);
            for ticket in [(); 5].map(|()| policy.sent_to_primary(now)) {
                policy.gave_up(ticket, now + ms(patience));
            }
            assert_eq!(policy.diverts(now + ms(1000)), is_slow);
        }
    }

    #[test]
    fn old_calls_are_forgotten_and_a_failing_standby_gets_a_rest() {
        let mut traffic = Traffic::new(50);
        traffic.run(4, |_| 990);
        traffic.now += OLDEST_SAMPLE + ms(1000);
        assert_eq!(traffic.run(5, |_| 990), 0);
        traffic.policy.standby_failed(traffic.now);
        assert_eq!([traffic.run(10, |_| 990), traffic.run(10, |_| 990)], [0, 5]);
    }
}
