//! Holds a report that is already evidence to the rules by which beacons are read.

use std::mem::take;

use serde_json::Value;

use super::clock::DeviceClock;
use super::report::{
    check_id, drop_extra_tags, read_dimension, read_mark, read_measure, read_script, read_timeline,
};
use super::{Invalid, limits};
use crate::{ClientReport, Dimension, Dropped, Marks, Timestamp};

/// The collector's cap on labels can add a note for each dimension.
const MOST_NOTES: usize = limits::DESCRIBED_DROPS + Dimension::BUILT_IN.len() + limits::TAGS;
/// A note may spell out a number of 309 digits.
const NOTE_BYTES: usize = 512;
const NOTE_FIELD_CHARS: usize = 64;

/// Refuses what [`super::parse`] could not have made. What a beacon would lose is a fault here.
pub fn check(mut report: ClientReport, now: Timestamp) -> Result<ClientReport, Invalid> {
    check_id(report.id)?;
    DeviceClock::new(None, now).date(report.started_at)?;
    let notes = take(&mut report.dropped);
    check_notes(&notes)?;

    if let Some(timeline) = report.timeline.take() {
        read_timeline(&mut report, timeline)?;
    }
    if let Some(script) = report.slow_script.take() {
        read_script(&mut report, script)?;
    }
    let gpu = report.dimensions.get(&Dimension::Gpu).cloned();
    for (dimension, label) in take(&mut report.dimensions) {
        read_dimension(&mut report, dimension.name(), Value::String(label))?;
    }
    // It was shortened when it arrived, and a second time could shorten it more.
    report.dimensions.extend(gpu.map(|gpu| (Dimension::Gpu, gpu)));
    drop_extra_tags(&mut report);
    for name in Marks::NAMES {
        if let Some(ms) = report.marks.by_name(name).and_then(Option::take) {
            read_mark(&mut report, name, &ms.into())?;
        }
    }
    for (metric, value) in take(&mut report.measures) {
        read_measure(&mut report, metric.name(), &value.into())?;
    }
    refuse_drops(take(&mut report.dropped))?;
    Ok(ClientReport { dropped: notes, ..report })
}

pub fn refuse_drops(dropped: Vec<Dropped>) -> Result<(), Invalid> {
    dropped.into_iter().next().map_or(Ok(()), |it| Err(Invalid::new(it.field, it.message)))
}

/// The notes on what was left out are the collector's own short words, with no room for content.
pub fn check_notes(notes: &[Dropped]) -> Result<(), Invalid> {
    let is_short = |Dropped { field, message, .. }: &Dropped| {
        field.chars().count() <= NOTE_FIELD_CHARS
            && message.len() <= NOTE_BYTES
            && message.bytes().filter(|byte| !byte.is_ascii_digit()).count() <= limits::LABEL_CHARS
    };
    if notes.len() <= MOST_NOTES && notes.iter().all(is_short) {
        Ok(())
    } else {
        Err(Invalid::new("dropped", "is longer than any note that the collector writes"))
    }
}
