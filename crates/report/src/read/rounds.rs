//! Makes a run of a file's lines, checking each.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use tokenglass_model::{Metric, Metrics, Unit};

use super::doubts::doubts;
use super::lines::{Checked, Lines, Record, required};
use crate::run::{Header, Kind, Problem, Round, Run};

pub fn read(Lines { file, records, unreadable: mut problems }: Lines) -> Result<Run> {
    let (header, body) = match records.split_first() {
        Some((first, rest)) if first.is_header() => {
            let placed = |message| anyhow!("{file}, line {}: {message}", first.line);
            (Some(header(first).map_err(placed)?), rest)
        }
        _ => (None, &records[..]),
    };
    if let Some(Record { line, .. }) = body.iter().find(|record| record.is_header()) {
        bail!("{file}, line {line}: another run begins here; keep each in a file of its own");
    }
    let has_visible = match &header {
        Some(header) => header.probe == "page",
        None => body.iter().any(|record| record.get("t_visible").is_some()),
    };

    let mut rounds = Vec::new();
    let mut line_of_seq = HashMap::new();
    for record in body {
        let mut messages = Vec::new();
        match round(record, header.is_some(), has_visible, &mut messages) {
            Ok(round) => match *line_of_seq.entry(round.seq).or_insert(round.line) {
                first if first == round.line => rounds.push(round),
                first => messages.push(format!("seq {} is on line {first} too", round.seq)),
            },
            Err(message) => messages.push(message),
        }
        let problem = |message| Problem { file: file.clone(), line: record.line, message };
        problems.extend(messages.into_iter().map(problem));
    }
    problems.sort_by_key(|problem| problem.line);
    rounds.sort_by_key(|round| round.seq);

    match (&header, rounds.first_mut(), problems.first()) {
        (Some(Header { rounds: planned, .. }), ..) if *planned != body.len() as i64 => {
            let message =
                format!("{planned} rounds were planned, and {} could be read", body.len());
            problems.push(Problem { file: file.clone(), line: records[0].line, message });
        }
        (None, Some(first), _) => first.kind = Kind::Cold,
        (None, None, Some(problem)) => bail!("{problem}, and no other line is a round either"),
        _ => {}
    }
    let mut run = Run { file, header, rounds, failed_checks: problems, warnings: Vec::new() };
    run.warnings = doubts(&run, body);
    Ok(run)
}

fn header(record: &Record) -> Checked<Header> {
    let version = required("version", record.whole("version")?)?;
    if version != 1 {
        return Err(format!(
            "the file is of version {version}, and this Tokenglass reads version 1"
        ));
    }
    Ok(Header {
        probe: required("probe", record.typed("probe", "text", Value::as_str)?)?.to_owned(),
        rounds: required("rounds", record.whole("rounds")?)?,
        settings: record.fields.clone(),
    })
}

/// Fails where the line is no round. A fault that costs only a value goes to `faults`.
fn round(
    record: &Record,
    by_probe: bool,
    has_visible: bool,
    faults: &mut Vec<String>,
) -> Checked<Round> {
    let seq = required("seq", record.whole("seq")?)?;
    let ok = required("ok", record.typed("ok", "true or false", Value::as_bool)?)?;
    let kind = match record.get("kind").and_then(Value::as_str) {
        Some(word) if word.eq_ignore_ascii_case("cold") => Kind::Cold,
        Some(word) if word.eq_ignore_ascii_case("warm") => Kind::Warm,
        _ if by_probe => return Err("kind is neither cold nor warm".to_owned()),
        _ => Kind::Warm,
    };
    Ok(Round {
        line: record.line,
        seq,
        input_id: record.input_id()?,
        kind,
        t_submit: record.get("t_submit").and_then(Value::as_f64),
        ok,
        err: record
            .get("err")
            .map(|err| err.as_str().map_or_else(|| err.to_string(), str::to_owned)),
        lag_ms: record.get("lag_ms").and_then(Value::as_f64),
        metrics: if ok { metrics(record, has_visible, faults) } else { Metrics::new() },
    })
}

fn metrics(record: &Record, has_visible: bool, faults: &mut Vec<String>) -> Metrics {
    let mut metrics = Metrics::new();
    let stated = kept(record.typed("metrics", "an object", Value::as_object), faults).flatten();
    for (name, value) in stated.into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let Some(metric) = Metric::named(name) else { continue };
        let possible = value.as_f64().filter(|value| metric.unit().admits(*value));
        let checked = possible.ok_or_else(|| format!("{name} cannot be {:.40}", value.to_string()));
        metrics.extend(kept(checked, faults).map(|value| (metric, value)));
    }

    let mut time = |name| kept(record.time(name).and_then(|time| required(name, time)), faults);
    let (submit, callback) = (time("t_submit"), time("t_callback"));
    let visible = has_visible.then(|| time("t_visible")).flatten();
    let mut between = |from: (&str, Option<f64>), to: (&str, Option<f64>)| {
        kept(duration((from.0, from.1?), (to.0, to.1?)), faults)
    };
    let (submit, callback, visible) =
        (("t_submit", submit), ("t_callback", callback), ("t_visible", visible));
    let to_callback = between(submit, callback);
    let to_visible = between(submit, visible)
        .filter(|_| to_callback.is_none() || between(callback, visible).is_some());

    // A stated wait stands only where its timestamps pass.
    for (metric, wait) in [(Metric::TtftCallback, to_callback), (Metric::TtftVisible, to_visible)] {
        let stated = metrics.remove(&metric);
        metrics.extend(wait.map(|wait| (metric, stated.unwrap_or(wait))));
    }
    metrics
}

/// The time between two named timestamps. It is rounded to the microsecond, so that the error of
/// the subtraction cannot decide a budget.
pub fn duration((start, from): (&str, f64), (end, to): (&str, f64)) -> Checked<f64> {
    match ((to - from) * 1e3).round() / 1e3 + 0.0 {
        ms if Unit::Ms.admits(ms) => Ok(ms),
        ms if ms < 0.0 => Err(format!("negative duration: {end} is {} ms before {start}", -ms)),
        _ => Err(format!(
            "{end} is over a day after {start}; both must be milliseconds on one clock"
        )),
    }
}

fn kept<T>(checked: Checked<T>, faults: &mut Vec<String>) -> Option<T> {
    checked.map_err(|fault| faults.push(fault)).ok()
}
