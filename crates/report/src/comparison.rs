//! Two runs side by side.

use std::collections::BTreeSet;

use serde::Serialize;
use tokenglass_analysis::{Change, Failures, Verdict, compare};
use tokenglass_model::Metric;

use crate::render::amount;
use crate::{Kind, Objections, Run};

/// With the environment, these should be the same for a change to mean anything.
const PROTOCOL: [&str; 7] =
    ["url", "model", "input.digest", "interval_ms", "timeout_ms", "concurrency", "rate"];

#[derive(Debug, Serialize)]
pub struct Comparison {
    version: u32,
    pub(crate) kind: Kind,
    pub(crate) before: Side,
    pub(crate) after: Side,
    pub(crate) warnings: Vec<String>,
    pub(crate) changes: Vec<Change>,
    /// Each in a sentence.
    pub(crate) regressions: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Side {
    #[serde(flatten)]
    pub run: Run,
    pub failures: Failures,
}

impl Comparison {
    pub fn new(before: Run, after: Run, kind: Kind) -> Self {
        let changes = compare(&before.measured(kind), &after.measured(kind));
        let mut warnings = differences(&before, &after);
        warnings.extend(
            unmatched(&before, kind, &changes).into_iter().chain(unmatched(&after, kind, &changes)),
        );

        let worse = changes.iter().filter(|change| change.verdict == Verdict::Worse);
        let mut regressions: Vec<String> = worse
            .map(|Change { metric, before, after, .. }| {
                let [before, after] = [before, after].map(|value| amount(*value, metric.unit()));
                format!("{metric} is worse: its median went from {before} to {after}")
            })
            .collect();
        let [before, after] = [before, after].map(|run| Side { failures: run.failures(kind), run });
        let (was, is) = (before.failures, after.failures);
        let counts = format!(
            "{} of {} {kind} rounds failed, against {} of {}",
            is.failed, is.of, was.failed, was.of
        );
        if is.clearly_exceed(was) {
            regressions.push(counts);
        } else if is.failed + was.failed > 0 {
            warnings.push(format!("{counts}; the medians leave them out"));
        }
        Self { version: 1, kind, before, after, warnings, changes, regressions }
    }

    /// Why there is no verdict at all, if there is none.
    pub(crate) fn obstacle(&self) -> Option<String> {
        let kind = self.kind;
        if !self.regressions.is_empty() || self.changes.iter().any(|c| c.verdict != Verdict::TooFew)
        {
            None
        } else if self.changes.is_empty() {
            Some(format!("the runs have no metric in common among their {kind} rounds"))
        } else {
            Some(format!("the runs have too few {kind} rounds to show any change; take 30 in each"))
        }
    }

    pub fn objections(&self, fail_on_regression: bool) -> Objections {
        let mut failed =
            [self.before.run.problems_in_brief(), self.after.run.problems_in_brief()].concat();
        if fail_on_regression {
            failed.extend(self.regressions.iter().cloned());
        }
        let unjudged = self.obstacle().filter(|_| fail_on_regression || self.changes.is_empty());
        Objections { failed, unjudged: Vec::from_iter(unjudged) }
    }
}

fn differences(before: &Run, after: &Run) -> Vec<String> {
    let (Some(before), Some(after)) = (&before.header, &after.header) else {
        return vec!["a file without a first line does not say whether input, interval and environment were the same".to_owned()];
    };
    let environment: BTreeSet<String> = before.environment().chain(after.environment()).collect();
    let names = PROTOCOL.into_iter().chain(environment.iter().map(String::as_str));
    let settings = names.map(|name| (name, [before, after].map(|header| header.setting(name))));
    let probes = ("probe", [before, after].map(|header| Some(header.probe.clone())));
    ([probes].into_iter().chain(settings))
        .filter(|(_, [before, after])| before != after)
        .map(|(name, values)| {
            let [before, after] = values.map(|value| value.unwrap_or_else(|| "not set".to_owned()));
            format!("{name} differs: {before} before, {after} after")
        })
        .collect()
}

fn unmatched(run: &Run, kind: Kind, changes: &[Change]) -> Option<String> {
    let mut metrics: BTreeSet<Metric> =
        run.measured(kind).into_iter().flat_map(|m| m.keys().copied()).collect();
    metrics.retain(|metric| changes.iter().all(|change| change.metric != *metric));
    let names: Vec<&str> = metrics.into_iter().map(Metric::name).collect();
    (!names.is_empty())
        .then(|| format!("not compared, since only {} has them: {}", run.file, names.join(", ")))
}
