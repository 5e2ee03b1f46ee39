//! Reads `queue` and `prefill` from a Server-Timing value: a header, a trailer or an SSE comment.

use std::time::Duration;

use crate::facts::{ServerShare, from_ms};

/// What `list` names replaces what `share` held.
pub(crate) fn read(list: &str, share: &mut ServerShare) {
    let named = |wanted| {
        let metrics = split_outside_quotes(list, ',').filter_map(name_and_duration);
        metrics.filter_map(move |(name, dur)| name.eq_ignore_ascii_case(wanted).then_some(dur))
    };
    // Each hop may add a queue of its own.
    share.queue = named("queue").reduce(Duration::saturating_add).or(share.queue);
    share.prefill = named("prefill").next().or(share.prefill);
}

fn name_and_duration(metric: &str) -> Option<(&str, Duration)> {
    let mut parts = split_outside_quotes(metric, ';');
    let name = parts.next()?.trim();
    let mut parameters = parts.filter_map(|parameter| parameter.split_once('='));
    let (_, ms) = parameters.find(|(key, _)| key.trim().eq_ignore_ascii_case("dur"))?;
    Some((name, from_ms(ms.trim().trim_matches('"').parse().ok()?)?))
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut quotes = crate::framing::Quotes::default();
    text.split(move |char| !quotes.hold(u8::try_from(char).unwrap_or(0)) && char == separator)
}
