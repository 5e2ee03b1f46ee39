//! Server-sent events.

use super::{LONGEST_FRAME, Lines, Partial, TooLong};

const LONGEST_NAME: usize = 128;

pub(crate) enum Event<'a> {
    Data {
        name: &'a [u8],
        data: &'a [u8],
    },
    /// A comment, or a field that the standard ignores and some vendors use.
    OtherLine(&'a [u8]),
    TooLong,
}

#[derive(Default)]
pub(crate) struct Events {
    lines: Lines,
    name: Vec<u8>,
    data: Partial,
    has_data: bool,
}

impl Events {
    pub fn push(&mut self, mut bytes: &[u8], mut take: impl FnMut(Event)) {
        // Most reads hold one whole event, which need not be copied.
        if !self.has_data && self.name.is_empty() && self.lines.is_between_lines() {
            while let Some((data, rest)) = plain_event(bytes) {
                take(Event::Data { name: b"", data });
                bytes = rest;
            }
        }
        let Self { lines, name, data, has_data } = self;
        lines.push(bytes, |line| match line.map(|line| (line, field_and_value(line))) {
            Ok(([], _)) => {
                if std::mem::take(has_data) {
                    data.complete(&[], |data| {
                        take(data.map_or(Event::TooLong, |data| Event::Data { name, data }));
                    });
                }
                name.clear();
            }
            Ok((_, (b"data", value))) => {
                if std::mem::replace(has_data, true) {
                    data.extend(b"\n");
                }
                data.extend(value);
            }
            Ok((_, (b"event", value))) => value[..value.len().min(LONGEST_NAME)].clone_into(name),
            Ok((line, _)) => take(Event::OtherLine(line)),
            Err(TooLong) => (*has_data, data.is_too_long) = (true, true),
        });
    }
}

/// The data of an event of one line, and what follows it.
fn plain_event(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = memchr::memchr2(b'\n', b'\r', bytes).filter(|&end| end <= LONGEST_FRAME)?;
    Some((bytes[..end].strip_prefix(b"data: ")?, bytes[end..].strip_prefix(b"\n\n")?))
}

fn field_and_value(line: &[u8]) -> (&[u8], &[u8]) {
    let Some(colon) = memchr::memchr(b':', line) else { return (line, &[]) };
    let value = &line[colon + 1..];
    (&line[..colon], value.strip_prefix(b" ").unwrap_or(value))
}
