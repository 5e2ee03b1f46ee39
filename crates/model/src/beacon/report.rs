//! Reads one turn of a beacon. Only known fields are kept, so no content can ride along.

use serde_json::Value;
use serde_json::value::RawValue;

use super::clock::DeviceClock;
use super::fields::Fields;
use super::labels::{gpu_model, without_query};
use super::{Invalid, limits, timestamp};
use crate::{
    ClientReport, Dimension, DropReason, Dropped, Metric, SlowScript, Timeline, TurnId, Unit,
};

pub(super) fn parse(json: &RawValue, clock: DeviceClock) -> Result<ClientReport, Invalid> {
    if json.get().len() > limits::TURN_BYTES {
        return Err(Invalid::new("", format!("is larger than {} bytes", limits::TURN_BYTES)));
    }
    let fields = Fields::of(json)?;

    let id: TurnId = fields.required("id")?;
    check_id(id)?;
    let started_at = clock.date(timestamp("started_at", &fields.required("started_at")?)?)?;
    let mut report = ClientReport::new(id, started_at, fields.required("outcome")?);
    report.seq = fields.optional("seq")?.unwrap_or(0);
    report.trace_id = fields.optional("trace_id")?;
    report.span_id = fields.optional("span_id")?;
    if let Some(timeline) = fields.optional("timeline")? {
        read_timeline(&mut report, timeline)?;
    }
    if let Some(script) = fields.optional("slow_script")? {
        read_script(&mut report, script)?;
    }

    for (name, value) in fields.entries("dimensions")? {
        read_dimension(&mut report, &name, value)?;
    }
    drop_extra_tags(&mut report);
    for (name, value) in fields.entries("marks")? {
        read_mark(&mut report, &name, &value)?;
    }
    for (name, value) in fields.entries("measures")? {
        read_measure(&mut report, &name, &value)?;
    }
    report.dropped.truncate(limits::DESCRIBED_DROPS);
    Ok(report)
}

pub(super) fn check_id(id: TurnId) -> Result<(), Invalid> {
    match id.is_of_request() {
        true => Err(Invalid::new("id", "has the form kept for server turns; choose it at random")),
        false => Ok(()),
    }
}

/// The path of a field whose name the sender chose, cut so that it cannot carry content.
fn path(object: &str, name: &str) -> String {
    format!("{object}.{name:.40}")
}

pub(super) fn read_dimension(
    report: &mut ClientReport,
    name: &str,
    value: Value,
) -> Result<(), Invalid> {
    let field = || path("dimensions", name);
    let label = match value {
        Value::String(text) => text,
        Value::Bool(flag) => if flag { "true" } else { "false" }.into(),
        Value::Number(number) => number.to_string(),
        _ => return Err(Invalid::new(field(), "expected text, a number or a boolean")),
    };
    check_label(&label).map_err(|message| Invalid::new(field(), message))?;
    let label = if name == Dimension::Gpu.name() { gpu_model(&label).into() } else { label };

    let mut leave_out =
        |reason, message| report.dropped.push(Dropped::new(field(), reason, message));
    match Dimension::named(name) {
        None => leave_out(
            DropReason::UnknownName,
            "not a dimension; name your own tag.NAME, with up to 32 letters, digits, _ or -",
        ),
        Some(dimension) if dimension.is_derived() => {
            leave_out(DropReason::Derived, "set by the collector");
        }
        Some(_) if label.is_empty() => {}
        Some(dimension) => {
            if let Some(allowed) = dimension.allowed_values()
                && !allowed.contains(&label.as_str())
            {
                return Err(Invalid::new(field(), format!("expected {}", allowed.join(" or "))));
            }
            report.dimensions.insert(dimension, label);
        }
    }
    Ok(())
}

/// Tags sort last, so the extra ones are at the end.
pub(super) fn drop_extra_tags(report: &mut ClientReport) {
    let mut tags = report.dimensions.keys().filter(|dimension| dimension.is_tag());
    let Some(first_extra) = tags.nth(limits::TAGS).cloned() else { return };
    for tag in report.dimensions.split_off(&first_extra).into_keys() {
        let message = format!("a turn may have {} tags", limits::TAGS);
        let field = path("dimensions", tag.name());
        report.dropped.push(Dropped::new(field, DropReason::TooManyValues, message));
    }
}

pub(super) fn read_mark(
    report: &mut ClientReport,
    name: &str,
    value: &Value,
) -> Result<(), Invalid> {
    let (reason, message) = match (report.marks.by_name(name), value.as_f64()) {
        (None, _) => (DropReason::UnknownName, "not a mark".into()),
        (Some(_), None) => return Err(Invalid::new(path("marks", name), "expected a number")),
        (Some(mark), Some(ms)) if Unit::Ms.admits(ms) => {
            *mark = Some(ms);
            return Ok(());
        }
        (Some(_), Some(_)) => (DropReason::Impossible, format!("{value} is not a possible time")),
    };
    report.dropped.push(Dropped::new(path("marks", name), reason, message));
    Ok(())
}

pub(super) fn read_measure(
    report: &mut ClientReport,
    name: &str,
    value: &Value,
) -> Result<(), Invalid> {
    let (reason, message) = match (Metric::named(name), value.as_f64()) {
        (None, _) => (DropReason::UnknownName, "not a metric".into()),
        (Some(_), None) => return Err(Invalid::new(path("measures", name), "expected a number")),
        (Some(metric), _) if metric.is_derived() => {
            (DropReason::Derived, "worked out by the collector from the marks".into())
        }
        (Some(metric), Some(number)) if metric.unit().admits(number) => {
            report.measures.insert(metric, number);
            return Ok(());
        }
        (Some(_), Some(_)) => (DropReason::Impossible, format!("{value} is not a possible value")),
    };
    report.dropped.push(Dropped::new(path("measures", name), reason, message));
    Ok(())
}

fn check_label(label: &str) -> Result<(), String> {
    if label.len() > limits::LABEL_CHARS && label.chars().count() > limits::LABEL_CHARS {
        Err(format!("is longer than {} characters", limits::LABEL_CHARS))
    } else if label.contains('\0') {
        Err("holds a NUL character".into())
    } else {
        Ok(())
    }
}

pub(super) fn read_timeline(report: &mut ClientReport, timeline: Timeline) -> Result<(), Invalid> {
    let Timeline { start, bucket_ms, arrivals, fps, long_tasks, stalls } = &timeline;
    let lengths = [arrivals.len(), fps.len(), long_tasks.len(), stalls.len()];
    if lengths.into_iter().any(|length| length > limits::TIMELINE_ENTRIES) {
        let message = format!("has a list of more than {} entries", limits::TIMELINE_ENTRIES);
        return Err(Invalid::new("timeline", message));
    }
    let spans = (long_tasks.iter().copied())
        .chain(stalls.iter().map(|&(at, length, _)| (at, length)))
        .chain([(*start, *bucket_ms)]);
    let is_possible = spans.flat_map(<[f64; 2]>::from).all(|ms| Unit::Ms.admits(ms))
        && fps.iter().flatten().all(|&rate| Unit::Fps.admits(rate))
        && *bucket_ms > 0.0;
    if is_possible {
        report.timeline = Some(timeline);
    } else {
        let message = "has a time or a frame rate that is not possible";
        report.dropped.push(Dropped::new("timeline", DropReason::Impossible, message));
    }
    Ok(())
}

pub(super) fn read_script(
    report: &mut ClientReport,
    mut script: SlowScript,
) -> Result<(), Invalid> {
    script.source = script.source.map(without_query);
    script.invoker = script.invoker.map(without_query);
    for label in [&script.source, &script.function, &script.invoker].into_iter().flatten() {
        check_label(label).map_err(|message| Invalid::new("slow_script", message))?;
    }
    if Unit::Ms.admits(script.duration) {
        report.slow_script = Some(script);
    } else {
        let message = format!("{} is not a possible duration", script.duration);
        report.dropped.push(Dropped::new("slow_script", DropReason::Impossible, message));
    }
    Ok(())
}
