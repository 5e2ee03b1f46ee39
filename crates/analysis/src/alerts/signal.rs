//! Reads one budget's recent turns: is it burning, silent, or well again?

use serde::{Deserialize, Serialize};
use tokenglass_model::Timestamp;
use utoipa::ToSchema;

use super::{HOUR_MS, MINUTE_MS, Traffic};
use crate::budgets::{Grade, Tally};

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

/// It asks the dearer questions only where the answer can matter.
pub(super) struct Signal<'a, T> {
    pub traffic: &'a T,
    pub allowance: f64,
    pub policy: &'a Policy,
    pub now: Timestamp,
}

impl<T: Traffic> Signal<'_, T> {
    pub async fn burning(&self) -> Result<Option<Symptom>, T::Error> {
        let Self { traffic, allowance, policy, now } = *self;
        for rule in [FAST, SLOW] {
            let long = self.last(rule.long_ms).await?;
            let is_hot = |turns| miss_share(turns) > rule.miss_share(allowance);
            if long.turns < policy.min_turns
                || !is_hot(long)
                || odds_against(long, allowance) < ODDS_TO_FIRE
                || !is_hot(self.last(rule.short_ms).await?)
            {
                continue;
            }
            let is_miss = |grade| grade != Grade::Within;
            let clients = traffic.clients(now.plus_ms(-rule.long_ms), is_miss).await?;
            if clients >= policy.min_clients {
                let (Tally { turns, misses, failed, .. }, window_ms) = (long, rule.long_ms);
                let symptom =
                    Symptom::Burning { window_ms, turns, misses, failed, clients, allowance };
                return Ok(Some(symptom));
            }
        }
        Ok(None)
    }

    /// A silence counts once the hour before it would have brought a whole sample in that time.
    pub async fn silent(&self) -> Result<Option<Symptom>, T::Error> {
        let Self { traffic, policy, now, .. } = *self;
        if self.last(LOOKBACK_MS).await?.turns == 0 || self.last(policy.silence_ms).await?.turns > 0
        {
            return Ok(None);
        }
        let Some(last_turn_at) = traffic.nth_latest(1).await? else { return Ok(None) };
        let hour_before = last_turn_at.plus_ms(-HOUR_MS);
        let turns_in_hour_before = traffic.after(hour_before).await?.turns;
        let quiet_ms = now.ms_since(last_turn_at.max(policy.listening_since));
        let expected = turns_in_hour_before as i64 * quiet_ms / HOUR_MS;
        let is_silent = quiet_ms >= policy.silence_ms
            && expected >= policy.min_turns as i64
            && self.has_sample_after(hour_before).await?;
        Ok(is_silent.then_some(Symptom::Silent { last_turn_at, turns_in_hour_before }))
    }

    /// Whether a sample of turns has come since `time`, and turns are still coming.
    pub async fn has_traffic_since(&self, time: Timestamp) -> Result<bool, T::Error> {
        Ok(self.last(FAST.short_ms).await?.turns > 0 && self.has_sample_after(time).await?)
    }

    /// Asks for half the way back from firing to the budget, so that an alert does not flap. While
    /// the long window could still fire, a lucky half hour is not enough either.
    pub async fn is_calm_since(&self, time: Timestamp) -> Result<bool, T::Error> {
        let Self { traffic, allowance, policy, now } = *self;
        let firing = SLOW.miss_share(allowance);
        let mut recent = self.last(SLOW.short_ms).await?;
        if recent.turns < policy.min_turns {
            let first = traffic.nth_latest(policy.min_turns).await?;
            recent =
                traffic.after(first.map_or(now.plus_ms(-LOOKBACK_MS), |at| at.plus_ms(-1))).await?;
        }
        let is_surely_below =
            |turns| miss_share(turns) < firing && odds_against(turns, firing) >= ODDS_TO_RESOLVE;
        Ok(miss_share(recent) <= (allowance + firing) / 2.0
            && (allowance == 0.0
                || miss_share(self.last(SLOW.long_ms).await?) <= firing
                || is_surely_below(traffic.after(time.min(now.plus_ms(-SLOW.short_ms))).await?)))
    }

    async fn has_sample_after(&self, time: Timestamp) -> Result<bool, T::Error> {
        Ok(self.traffic.after(time).await?.turns >= self.policy.min_turns
            && self.traffic.clients(time, |_| true).await? >= self.policy.min_clients)
    }

    async fn last(&self, ms: i64) -> Result<Tally, T::Error> {
        self.traffic.after(self.now.plus_ms(-ms)).await
    }
}

fn miss_share(tally: Tally) -> f64 {
    tally.misses as f64 / tally.turns.max(1) as f64
}

/// Against turns that miss at the rate `due` straying this far from it, by the Chernoff bound on
/// the binomial tail: `exp(n * KL)`.
fn odds_against(tally: Tally, due: f64) -> f64 {
    let term = |seen: f64, due: f64| if seen == 0.0 { 0.0 } else { seen * libm::log(seen / due) };
    let share = miss_share(tally);
    libm::exp(tally.turns as f64 * (term(share, due) + term(1.0 - share, 1.0 - due)))
}
