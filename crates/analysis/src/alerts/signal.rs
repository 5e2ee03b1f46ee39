//! Reads one budget's recent turns: is it burning, silent, or well again?

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tokenglass_model::{Dimension, Timestamp};
use utoipa::ToSchema;

use super::{HOUR_MS, MINUTE_MS};
use crate::budgets::{Grade, Graded};

/// A rule fires while both of its windows miss too often. Windows and rates are those of the SRE
/// workbook's paging rules: <https://sre.google/workbook/alerting-on-slos/>.
struct BurnRule {
    long_ms: i64,
    short_ms: i64,
    rate: f64,
    /// No budget can burn faster than 1 / allowance, so a rate of 14.4 would never fire at P90.
    /// It is enough that this share of the turns that should pass do not.
    most_lost: f64,
}

const FAST: BurnRule =
    BurnRule { long_ms: HOUR_MS, short_ms: 5 * MINUTE_MS, rate: 14.4, most_lost: 0.25 };
const SLOW: BurnRule =
    BurnRule { long_ms: 6 * HOUR_MS, short_ms: 30 * MINUTE_MS, rate: 6.0, most_lost: 0.1 };

/// How far back a check reads.
pub const LOOKBACK_MS: i64 = SLOW.long_ms;

/// Traffic that just keeps its budget looks this bad in at most one window of so many.
const ODDS_TO_FIRE: f64 = 10_000.0;
const ODDS_TO_RESOLVE: f64 = 100.0;

impl BurnRule {
    fn miss_share(&self, allowance: f64) -> f64 {
        (self.rate * allowance).min(allowance + self.most_lost * (1.0 - allowance))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    pub min_turns: usize,
    pub min_clients: usize,
    pub silence_ms: i64,
    /// When the collector started. It cannot know of a silence before that.
    pub listening_since: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Symptom {
    /// `clients` are those that had a miss, and `allowance` is the share of turns that may miss.
    Burning {
        window_ms: i64,
        turns: usize,
        misses: usize,
        /// The misses that were failures, and not slow.
        failed: usize,
        clients: usize,
        allowance: f64,
    },
    Silent {
        last_turn_at: Timestamp,
        turns_in_hour_before: usize,
    },
}

impl Symptom {
    pub(super) fn is_silence(&self) -> bool {
        matches!(self, Self::Silent { .. })
    }
}

pub(super) struct Signal<'a> {
    /// Oldest first.
    pub turns: &'a [Graded<'a>],
    pub allowance: f64,
    pub policy: &'a Policy,
    pub now: Timestamp,
}

impl<'a> Signal<'a> {
    pub fn burning(&self) -> Option<Symptom> {
        let Self { allowance, policy, .. } = *self;
        [FAST, SLOW].iter().find_map(|rule| {
            let long = self.last(rule.long_ms);
            let is_hot = |turns| miss_share(turns) > rule.miss_share(allowance);
            if long.len() < policy.min_turns || !is_hot(long) || !is_hot(self.last(rule.short_ms)) {
                return None;
            }
            let missed = || long.iter().filter(|turn| turn.is_miss());
            let (turns, misses, clients) = (long.len(), missed().count(), clients(missed()));
            (clients >= policy.min_clients && odds_against(long, allowance) >= ODDS_TO_FIRE)
                .then_some(Symptom::Burning {
                    window_ms: rule.long_ms,
                    turns,
                    misses,
                    failed: missed().filter(|turn| matches!(turn.grade, Grade::Failed)).count(),
                    clients,
                    allowance,
                })
        })
    }

    /// A silence counts once the hour before it would have brought a whole sample in that time.
    pub fn silent(&self) -> Option<Symptom> {
        let last_turn_at = self.turns.last()?.turn.started_at;
        let before = self.after(last_turn_at.plus_ms(-HOUR_MS));
        let quiet_ms = self.now.ms_since(last_turn_at.max(self.policy.listening_since));
        let expected = before.len() as i64 * quiet_ms / HOUR_MS;
        (quiet_ms >= self.policy.silence_ms
            && expected >= self.policy.min_turns as i64
            && self.is_sample(before))
        .then_some(Symptom::Silent { last_turn_at, turns_in_hour_before: before.len() })
    }

    /// Whether a sample of turns has come since `time`, and turns are still coming.
    pub fn has_traffic_since(&self, time: Timestamp) -> bool {
        self.is_sample(self.after(time)) && !self.last(FAST.short_ms).is_empty()
    }

    /// Asks for half the way back from firing to the budget, so that an alert does not flap. While
    /// the long window could still fire, a lucky half hour is not enough either.
    pub fn is_calm_since(&self, time: Timestamp) -> bool {
        let firing = SLOW.miss_share(self.allowance);
        let count = self.last(SLOW.short_ms).len().max(self.policy.min_turns);
        let recent = &self.turns[self.turns.len().saturating_sub(count)..];
        let evidence = self.after(time.min(self.now.plus_ms(-SLOW.short_ms)));
        let is_surely_below =
            |turns| miss_share(turns) < firing && odds_against(turns, firing) >= ODDS_TO_RESOLVE;
        miss_share(recent) <= (self.allowance + firing) / 2.0
            && (self.allowance == 0.0
                || miss_share(self.last(SLOW.long_ms)) <= firing
                || is_surely_below(evidence))
    }

    fn is_sample(&self, turns: &[Graded]) -> bool {
        turns.len() >= self.policy.min_turns && clients(turns.iter()) >= self.policy.min_clients
    }

    fn last(&self, ms: i64) -> &'a [Graded<'a>] {
        self.after(self.now.plus_ms(-ms))
    }

    fn after(&self, time: Timestamp) -> &'a [Graded<'a>] {
        &self.turns[self.turns.partition_point(|graded| graded.turn.started_at <= time)..]
    }
}

fn miss_share(turns: &[Graded]) -> f64 {
    turns.iter().filter(|turn| turn.is_miss()).count() as f64 / turns.len().max(1) as f64
}

/// Against turns that miss at the rate `due` straying this far from it, by the Chernoff bound on
/// the binomial tail: `exp(n * KL)`.
fn odds_against(turns: &[Graded], due: f64) -> f64 {
    let term = |seen: f64, due: f64| if seen == 0.0 { 0.0 } else { seen * libm::log(seen / due) };
    let share = miss_share(turns);
    libm::exp(turns.len() as f64 * (term(share, due) + term(1.0 - share, 1.0 - due)))
}

/// A turn that names nobody counts as a client of its own, and so does each round of a probe.
fn clients<'a>(turns: impl Iterator<Item = &'a Graded<'a>>) -> usize {
    let (mut named, mut unnamed) = (HashSet::new(), 0);
    for Graded { turn, .. } in turns {
        let label = |dimension| turn.dimensions.get(&dimension);
        let is_probe = label(Dimension::Source).is_some_and(|source| source == "probe");
        match label(Dimension::User).or(label(Dimension::Session)) {
            Some(name) if !is_probe => named.extend([name]),
            _ => unnamed += 1,
        }
    }
    named.len() + unnamed
}
