//! Server-sent events.

use super::{Lines, Partial, TooLong};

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
    pub fn push(&mut self, bytes: &[u8], mut take: impl FnMut(Event)) {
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

fn field_and_value(line: &[u8]) -> (&[u8], &[u8]) {
    let Some(colon) = memchr::memchr(b':', line) else { return (line, &[]) };
    let value = &line[colon + 1..];
    (&line[..colon], value.strip_prefix(b" ").unwrap_or(value))
}
