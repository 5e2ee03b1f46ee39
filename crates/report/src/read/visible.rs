//! Joins a second file's visible times to a run, by `input_id`.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use tokenglass_model::Metric;

use super::lines::{Checked, Lines, Record, required};
use super::rounds::duration;
use crate::run::{Problem, Round, Run};

pub fn is_only_content_of(Lines { records, .. }: &Lines) -> bool {
    let has = |name| records.iter().any(|record| record.get(name).is_some());
    has("t_visible") && !has("t_callback") && !records.iter().any(Record::is_header)
}

pub fn join(run: &mut Run, Lines { file, records, unreadable }: Lines) -> Result<()> {
    ensure!(
        !run.has(Metric::TtftVisible),
        "{file} cannot join {}, which has visible times",
        run.file
    );
    let by_id = index(run)?;
    run.failed_checks.extend(unreadable);

    let mut joined_from = vec![None; run.rounds.len()];
    for record in &records {
        let mut join_one = || -> Checked<()> {
            let id = required("input_id", record.input_id()?)?;
            let index = *by_id.get(&id).ok_or_else(|| format!("no round has input_id {id:?}"))?;
            let round = &mut run.rounds[index];
            if let Some(earlier) = joined_from[index].replace(record.line) {
                // Nothing says which of the two is right.
                round.metrics.remove(&Metric::TtftVisible);
                return Err(format!("input_id {id:?} is on line {earlier} too"));
            }
            if round.ok {
                let wait = wait(record, round)?;
                round.metrics.insert(Metric::TtftVisible, wait);
            }
            Ok(())
        };
        if let Err(message) = join_one() {
            run.failed_checks.push(Problem { file: file.clone(), line: record.line, message });
        }
    }
    for (round, _) in run.rounds.iter().zip(joined_from).filter(|(r, from)| r.ok && from.is_none())
    {
        let message = format!("t_visible is missing: {file} has no line with this input_id");
        run.failed_checks.push(Problem { file: run.file.clone(), line: round.line, message });
    }
    Ok(())
}

fn index(run: &Run) -> Result<HashMap<String, usize>> {
    let mut by_id = HashMap::new();
    for (index, round) in run.rounds.iter().enumerate() {
        let Some(id) = &round.input_id else { continue };
        if let Some(other) = by_id.insert(id.clone(), index) {
            let (file, first, second) = (&run.file, run.rounds[other].line, round.line);
            bail!(
                "{file}, lines {first} and {second}: both have input_id {id:?}, and visible times need one id for each round"
            );
        }
    }
    Ok(by_id)
}

/// A line with its own `t_submit` may be on another clock, so only its duration is used.
fn wait(record: &Record, round: &Round) -> Checked<f64> {
    let visible = ("t_visible", required("t_visible", record.time("t_visible")?)?);
    if let Some(submit) = record.time("t_submit")? {
        return duration(("t_submit", submit), visible);
    }
    let submit = required("the round's t_submit", round.t_submit)?;
    let wait = duration(("t_submit", submit), visible)?;
    if let Some(to_callback) = round.metrics.get(&Metric::TtftCallback) {
        duration(("t_callback", *to_callback), ("t_visible", wait))?;
    }
    Ok(wait)
}
