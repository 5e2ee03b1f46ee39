//! What a reader should know about a run that passes its checks.

use std::collections::BTreeSet;

use tokenglass_model::Metric;

use super::lines::Record;
use crate::Run;

/// The probe's own delay beyond which its figures are in doubt.
const LATE_MS: f64 = 5.0;
/// No model answers within this, so a file of such waits probably counts in seconds.
const TOO_QUICK_MS: f64 = 10.0;

pub fn doubts(run: &Run, records: &[Record]) -> Vec<String> {
    let mut doubts = vec![lateness(run), unknown_metrics(records)];
    if run.header.is_none() {
        doubts.extend([seconds(run), gap(run), mixed_kinds(records)]);
    }
    doubts.into_iter().flatten().collect()
}

fn lateness(run: &Run) -> Option<String> {
    let late = || run.rounds.iter().filter_map(|round| round.lag_ms).filter(|lag| *lag > LATE_MS);
    let worst = late().reduce(f64::max)?;
    Some(format!(
        "the probe itself was late in {} of {} rounds, by up to {worst:.0} ms; give it less load or a quieter machine",
        late().count(),
        run.rounds.len()
    ))
}

fn unknown_metrics(records: &[Record]) -> Option<String> {
    let stated = records.iter().filter_map(|record| record.get("metrics")?.as_object());
    let names = stated.flat_map(|metrics| metrics.keys().map(String::as_str));
    let unknown: BTreeSet<&str> = names.filter(|name| Metric::named(name).is_none()).collect();
    (!unknown.is_empty())
        .then(|| format!("metrics outside the catalogue are left out: {}", list(unknown)))
}

fn seconds(run: &Run) -> Option<String> {
    let waits = run.rounds.iter().filter_map(|round| round.metrics.get(&Metric::TtftCallback));
    let (quick, others): (Vec<f64>, Vec<f64>) = waits.partition(|wait| **wait < TOO_QUICK_MS);
    (quick.len() > others.len()).then(|| {
        format!("most waits are under {TOO_QUICK_MS} ms; times are read as milliseconds, so multiply seconds by 1000")
    })
}

fn gap(run: &Run) -> Option<String> {
    let pair = run.rounds.windows(2).find(|pair| pair[1].seq.abs_diff(pair[0].seq) > 1)?;
    Some(format!("seq jumps from {} to {}, so rounds may be missing", pair[0].seq, pair[1].seq))
}

fn mixed_kinds(records: &[Record]) -> Option<String> {
    let words = records.iter().filter_map(|record| record.get("kind")?.as_str());
    let kinds: BTreeSet<&str> = words.filter(|word| !word.eq_ignore_ascii_case("cold")).collect();
    (kinds.len() > 1)
        .then(|| format!("rounds of several kinds are reported together: {}", list(kinds)))
}

fn list(names: BTreeSet<&str>) -> String {
    format!("{:.200}", Vec::from_iter(names).join(", "))
}
