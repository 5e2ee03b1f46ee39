//! A limit on a quantile of a metric, such as `ttft.visible p90 < 800ms`.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::Serialize;
use tokenglass_model::{Metric, Unit, UnknownName};

use crate::{Quantile, Ranking, Scale};

#[derive(Debug, Clone, PartialEq)]
pub struct Budget {
    pub metric: Metric,
    pub quantile: Quantile,
    /// In the metric's own unit.
    pub limit: f64,
    side: Side,
    inclusive: bool,
}

/// The side of the limit that is good.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    Below,
    Above,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "result", rename_all = "snake_case")]
pub enum Judgement {
    Met {
        value: f64,
    },
    /// There is no value where the quantile falls on a failure.
    Missed {
        value: Option<f64>,
    },
    Withheld {
        has: usize,
        needs: usize,
    },
    NoData,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BadBudget {
    #[error("write a budget as METRIC QUANTILE < LIMIT, such as 'ttft.visible p90 < 800ms'")]
    Shape,
    #[error(transparent)]
    Metric(#[from] UnknownName),
    #[error("unknown quantile {0:?}; the valid ones are p1 to p99, min, median and max")]
    Quantile(String),
    #[error("{limit:?} is no limit for {metric}; write it as in {example}")]
    Limit { limit: String, metric: Metric, example: &'static str },
}

impl Budget {
    /// Whether one value is on the good side of the limit.
    pub fn admits(&self, value: f64) -> bool {
        let beyond = match self.side {
            Side::Below => value < self.limit,
            Side::Above => value > self.limit,
        };
        beyond || (self.inclusive && value == self.limit)
    }

    /// The share of turns that may miss: 0.1 for `p90 <`, and for `p10 >`.
    pub fn allowance(&self) -> f64 {
        let percent = self.quantile.percent();
        (if self.is_ceiling() { 100 - percent } else { percent }) as f64 / 100.0
    }

    /// Whether lower values are better.
    pub fn is_ceiling(&self) -> bool {
        self.side == Side::Below
    }

    pub fn sign(&self) -> &'static str {
        match (self.side, self.inclusive) {
            (Side::Below, false) => "<",
            (Side::Below, true) => "<=",
            (Side::Above, false) => ">",
            (Side::Above, true) => ">=",
        }
    }

    /// Every turn is to be under `limit`.
    pub(crate) fn under(metric: Metric, limit: f64) -> Self {
        Self { metric, quantile: Quantile::MAX, limit, side: Side::Below, inclusive: false }
    }

    /// The least value on the upper side of the limit.
    fn edge(&self) -> f64 {
        if self.inclusive == self.is_ceiling() { self.limit.next_up() } else { self.limit }
    }

    /// Parts the values that keep the limit from those that do not.
    pub fn scale(&self) -> Scale {
        Scale::new(self.metric, [self.edge()])
    }

    pub(crate) fn good_and_bad(&self) -> (Range<f64>, Range<f64>) {
        let (lower, upper) = (f64::NEG_INFINITY..self.edge(), self.edge()..f64::INFINITY);
        if self.is_ceiling() { (lower, upper) } else { (upper, lower) }
    }

    /// Asks for the quantile, with each of the `failures` ranked as worse than any value.
    pub fn ranking(&self, failures: usize) -> Ranking {
        let (below, above) = if self.is_ceiling() { (0, failures) } else { (failures, 0) };
        let percent = self.quantile.percent();
        Ranking { metric: self.metric, percent, below: below as u64, above: above as u64 }
    }

    /// Judges values, with each of the `failures` ranked as worse than any of them.
    pub fn judge(&self, values: &[f64], failures: usize) -> Judgement {
        let ranked = self.ranking(failures).answer(&mut values.to_vec());
        self.judge_ranked(values.len(), failures, ranked)
    }

    /// `ranked` answers the [`Self::ranking`] of the `has` values and the `failures`.
    pub(crate) fn judge_ranked(
        &self,
        has: usize,
        failures: usize,
        ranked: Option<f64>,
    ) -> Judgement {
        let needs = self.quantile.needs();
        match ranked.filter(|_| has + failures >= needs) {
            Some(value) if value.is_infinite() => Judgement::Missed { value: None },
            None if has + failures == 0 => Judgement::NoData,
            Some(value) if has >= needs && self.admits(value) => Judgement::Met { value },
            Some(value) if has >= needs => Judgement::Missed { value: Some(value) },
            _ => Judgement::Withheld { has, needs },
        }
    }
}

impl FromStr for Budget {
    type Err = BadBudget;

    fn from_str(text: &str) -> Result<Self, BadBudget> {
        let (subject, limit) = text.split_once(['<', '>']).ok_or(BadBudget::Shape)?;
        let [metric, quantile] = subject.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(BadBudget::Shape);
        };
        let metric = metric.parse()?;
        Ok(Self {
            metric,
            quantile: Quantile::named(quantile)
                .ok_or_else(|| BadBudget::Quantile(quantile.to_owned()))?,
            limit: parse_limit(limit.strip_prefix('=').unwrap_or(limit).trim(), metric)?,
            side: if text[subject.len()..].starts_with('<') { Side::Below } else { Side::Above },
            inclusive: limit.starts_with('='),
        })
    }
}

/// A time must name its unit, since a bare 2 could mean either.
fn parse_limit(text: &str, metric: Metric) -> Result<f64, BadBudget> {
    let (exponents, example): (&[(&str, i32)], _) = match metric.unit() {
        Unit::Ms => (&[("ms", 0), ("s", 3)], "800ms or 1.5s"),
        Unit::Ratio => (&[("%", -2), ("", 0)], "60% or 0.6"),
        Unit::Fps => (&[("fps", 0), ("", 0)], "50fps"),
        Unit::Count => (&[("", 0)], "3"),
    };
    // Scaled as text, since 1.001 * 1000.0 is not 1001 in floating point.
    let read = |(suffix, exponent): &(&str, i32)| {
        format!("{}e{exponent}", text.strip_suffix(suffix)?.trim_end()).parse::<f64>().ok()
    };
    (exponents.iter().find_map(read))
        .filter(|limit| metric.unit().admits(*limit))
        .ok_or_else(|| BadBudget::Limit { limit: text.to_owned(), metric, example })
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { metric, quantile, limit, .. } = self;
        let unit = match metric.unit() {
            Unit::Ms => "ms",
            Unit::Fps => "fps",
            Unit::Ratio | Unit::Count => "",
        };
        write!(f, "{metric} {quantile} {} {limit}{unit}", self.sign())
    }
}

#[cfg(test)]
mod tests {
    use super::Judgement::*;
    use super::*;

    fn judge(rule: &str, values: u32, failures: usize) -> Judgement {
        let values: Vec<f64> = (1..=values).map(f64::from).collect();
        rule.parse::<Budget>().unwrap().judge(&values, failures)
    }

    #[test]
    fn a_budget_reads_back_as_it_is_shown() {
        for (typed, shown) in [
            ("ttft.visible p90 < 800ms", "ttft.visible p90 < 800ms"),
            (" total  P99<=1.001 s ", "total p99 <= 1001ms"),
            ("cache.hit_ratio median >= 60%", "cache.hit_ratio p50 >= 0.6"),
            ("fps.min min > 50", "fps.min min > 50fps"),
            ("retries max <= 0", "retries max <= 0"),
        ] {
            let budget: Budget = typed.parse().unwrap();
            assert_eq!(budget.to_string(), shown);
            assert_eq!(shown.parse(), Ok(budget));
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (typed, cause) in [
            ("ttft.visible < 800ms", "METRIC QUANTILE"),
            ("ttft.visible p90 = 800ms", "METRIC QUANTILE"),
            ("ttft p90 < 800ms", "unknown metric \"ttft\""),
            ("total p99.9 < 1s", "unknown quantile \"p99.9\""),
            ("total p90 < 800", "800ms or 1.5s"),
            ("total p90 < -1ms", "800ms or 1.5s"),
            ("total p90 < NaNms", "800ms or 1.5s"),
            ("jank.ratio p90 < 5", "60% or 0.6"),
        ] {
            let message = typed.parse::<Budget>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }

    #[test]
    fn the_limit_itself_passes_only_where_the_rule_says_so() {
        assert_eq!(judge("total p90 < 9ms", 10, 0), Missed { value: Some(9.0) });
        assert_eq!(judge("total p90 <= 9ms", 10, 0), Met { value: 9.0 });
    }

    #[test]
    fn failures_rank_as_the_worst_on_either_side() {
        assert_eq!(judge("total p90 < 1s", 18, 2), Met { value: 18.0 });
        assert_eq!(judge("total p90 < 1s", 17, 3), Missed { value: None });
        assert_eq!(judge("total p90 < 1s", 0, 30), Missed { value: None });
        assert_eq!(judge("fps.min p10 > 0", 19, 1), Met { value: 1.0 });
        assert_eq!(judge("fps.min p10 > 0", 18, 2), Missed { value: None });
    }

    #[test]
    fn too_little_data_is_no_pass() {
        assert_eq!(judge("total p95 < 1s", 19, 1), Withheld { has: 19, needs: 20 });
        assert_eq!(judge("total p50 < 1s", 0, 0), NoData);
    }
}
