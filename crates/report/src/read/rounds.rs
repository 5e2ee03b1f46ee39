//! Makes a run of a file's lines, checking each.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use tokenglass_model::{Metric, Metrics, Unit};

use super::doubts::doubts;
use super::lines::{Checked, Lines, Record, required};
use crate::run::{Header, Kind, Problem, Round, Run};

/// The timestamps that a good round must have after `t_submit`, in order, and the wait to each.
type Waits = &'static [(&'static str, Metric)];

const RECEIVED: Waits = &[("t_callback", Metric::TtftCallback)];
const PAINTED: Waits = &[("t_callback", Metric::TtftCallback), ("t_visible", Metric::TtftVisible)];
const SPOKEN: Waits = &[("t_audible", Metric::E2eFirstAudio)];
const WRITTEN: Waits = &[("t_visible", Metric::E2eFirstText)];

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
    let has = |name| body.iter().any(|record| record.get(name).is_some());
    let waits = match header.as_ref().map(|header| header.probe.as_str()) {
        Some("voice") if has("t_visible") => WRITTEN,
        Some("voice") => SPOKEN,
        Some("page") => PAINTED,
        None if has("t_audible") => SPOKEN,
        None if has("t_visible") => PAINTED,
        _ => RECEIVED,
    };

    let mut rounds = Vec::new();
    let mut line_of_seq = HashMap::new();
    for record in body {
        let mut messages = Vec::new();
        match round(record, header.is_some(), waits, &mut messages) {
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
    waits: Waits,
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
        metrics: if ok { metrics(record, waits, faults) } else { Metrics::new() },
    })
}

fn metrics(record: &Record, waits: Waits, faults: &mut Vec<String>) -> Metrics {
    let mut metrics = Metrics::new();
    let stated = kept(record.typed("metrics", "an object", Value::as_object), faults).flatten();
    for (name, value) in stated.into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let Some(metric) = Metric::named(name) else { continue };
        let possible = value.as_f64().filter(|value| metric.unit().admits(*value));
        let checked = possible.ok_or_else(|| format!("{name} cannot be {:.40}", value.to_string()));
        metrics.extend(kept(checked, faults).map(|value| (metric, value)));
    }

    let mut time = |name| {
        let time = record.time(name).and_then(|time| required(name, time));
        kept(time, faults).map(|time| (name, time))
    };
    let submit = time("t_submit");
    let ends: Vec<_> = waits.iter().map(|&(name, metric)| (metric, time(name))).collect();
    let mut between = |from: Option<_>, to: Option<_>| kept(duration(from?, to?), faults);

    let mut previous = None;
    for (metric, end) in ends {
        let wait =
            between(submit, end).filter(|_| previous.is_none() || between(previous, end).is_some());
        previous = wait.and(end);
        // A stated wait stands only where its timestamps pass.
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
