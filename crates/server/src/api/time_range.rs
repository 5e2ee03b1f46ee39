//! Reads the ends of a time range.

use jiff::{Span, SpanRelativeTo, Unit};
use tokenglass_model::Timestamp;

/// Reads `now`, an RFC 3339 time, or a time before now such as `-24h`.
pub(super) fn parse(text: &str, now: Timestamp) -> Option<Timestamp> {
    if text == "now" {
        return Some(now);
    }
    if text.starts_with('-') {
        let span: Span = text.parse().ok()?;
        let ms = span.total((Unit::Millisecond, SpanRelativeTo::days_are_24_hours())).ok()?;
        return Some(now.plus_ms(ms as i64));
    }
    // The plus of an offset arrives as a space when it was not escaped.
    let with_plus = text.rsplit_once(' ').map(|(time, offset)| format!("{time}+{offset}"));
    let time: jiff::Timestamp = text.parse().ok().or_else(|| with_plus?.parse().ok())?;
    Some(Timestamp(time.as_millisecond()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_relative_and_absolute_times() {
        let now = Timestamp(1_800_000_000_000);
        for (text, ms_before) in [
            ("now", 0),
            ("-90s", 90_000),
            ("-15m", 900_000),
            ("-1h30m", 5_400_000),
            ("-7d", 604_800_000),
            ("-1w", 604_800_000),
            ("2027-01-15T08:00:00Z", 0),
            ("2027-01-15T15:59:59.5+08:00", 500),
            ("2027-01-15T16:00:00 08:00", 0),
        ] {
            assert_eq!(parse(text, now), Some(now.plus_ms(-ms_before)), "{text}");
        }
        for text in ["", "24h", "-24", "yesterday", "2027-01-15T08:00:00", "-1y"] {
            assert_eq!(parse(text, now), None, "{text}");
        }
    }
}
