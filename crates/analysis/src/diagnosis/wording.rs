//! Figures and times as a sentence gives them.

use tokenglass_model::{Metric, Timestamp, Unit};

use super::Subject;

pub fn figure(value: f64, metric: Metric) -> String {
    match metric.unit() {
        Unit::Ms => format!("{} ms", number(value)),
        Unit::Ratio => percent(value),
        Unit::Fps => format!("{} fps", number(value)),
        Unit::Count => number(value),
    }
}

/// As in "queue 1,200 ms against the usual 60 ms".
pub(super) fn comparison(
    subject: &Subject,
    part: Metric,
    value: f64,
    usual: f64,
    basis: &str,
) -> String {
    let title = match part.title() {
        _ if subject.is_rest(part) => "the remainder".into(),
        acronym if acronym.chars().nth(1).is_some_and(char::is_uppercase) => acronym.into(),
        title => title[..1].to_lowercase() + &title[1..],
    };
    format!("{title} {} against {basis} {}", figure(value, part), figure(usual, part))
}

pub(super) fn percent(share: f64) -> String {
    let digits = usize::from(share > 0.0 && share < 0.095);
    format!("{:.digits$}%", share * 100.0)
}

/// A whole number, with a comma between thousands.
pub(super) fn number(value: f64) -> String {
    match value.round() as u64 {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", number((large / 1000) as f64), large % 1000),
    }
}

pub(super) fn seconds(seconds: f64) -> String {
    match seconds {
        ..600.0 => format!("{} s", number(seconds)),
        ..10_800.0 => format!("{} min", number(seconds / 60.0)),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

pub(super) fn clock(minute_of_day: i64) -> String {
    format!("{:02}:{:02}", minute_of_day / 60 % 24, minute_of_day % 60)
}

pub(super) fn moment(at: Timestamp) -> String {
    let time = jiff::Timestamp::from_millisecond(at.0).unwrap_or_default();
    time.strftime("%b %-d %H:%M UTC").to_string()
}

/// Columns hold seven digits, and more would only show their rounding.
pub(super) fn rounded(value: f64) -> f64 {
    let scale = if value < 1.0 { 1e4 } else { 10.0 };
    (value * scale).round() / scale
}
