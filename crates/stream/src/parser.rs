//! From the bytes of a body to its output and its facts.

use crate::dialects::vercel_v4;
use crate::framing::{Event, Events, Framing, Lines, Objects, Text};
use crate::reader::{Output, Reader};
use crate::{Facts, server_timing};

const BOM: &[u8] = b"\xef\xbb\xbf";
const EVENT_OPENINGS: [&str; 6] = ["data:", "event:", "id:", "retry:", ": ", ":\n"];
/// A body that has shown only a part of one of these could still be anything.
const TELLING_OPENINGS: [&str; 5] = ["data:", "event:", ": ", "0:\"", "f:{"];

enum Splitter {
    Undecided(Vec<u8>),
    Events(Events),
    PrefixedLines(Lines),
    Lines(Lines),
    Objects { objects: Objects, is_stream: bool, has_had_one: bool },
    Text(Text),
}

pub struct Parser {
    framing: Framing,
    splitter: Splitter,
    pub(crate) reader: Reader,
}

impl Parser {
    pub fn new(framing: Framing) -> Self {
        Self { framing, splitter: Splitter::Undecided(Vec::new()), reader: Reader::default() }
    }

    pub fn facts(&self) -> &Facts {
        &self.reader.facts
    }

    /// False for a reply that came as one JSON object.
    pub fn is_stream(&self) -> bool {
        !matches!(self.splitter, Splitter::Objects { is_stream: false, .. })
    }

    /// Returns the output that these bytes complete.
    pub fn push(&mut self, bytes: &[u8]) -> &Output {
        self.reader.output.clear();
        self.split(bytes);
        &self.reader.output
    }

    /// The body has ended cleanly.
    pub fn close(&mut self) -> &Output {
        self.reader.output.clear();
        match &self.splitter {
            Splitter::Undecided(opening) => self.reader.text(&String::from_utf8_lossy(opening)),
            Splitter::Text(_) => {}
            Splitter::Objects { objects, .. } => {
                if objects.is_within_one() {
                    self.reader.facts.failure.get_or_insert(crate::Outcome::Truncated);
                }
            }
            // The standard discards an unfinished event, but servers do omit the last blank line.
            _ => {
                let had_hole = self.reader.facts.has_hole;
                self.split(b"\n\n\n");
                // A last frame that does not parse was cut off, and is no excuse for that.
                self.reader.facts.has_hole = had_hole;
            }
        }
        &self.reader.output
    }

    fn split(&mut self, bytes: &[u8]) {
        let reader = &mut self.reader;
        match &mut self.splitter {
            Splitter::Undecided(held) => {
                let opening = [held, bytes].concat();
                let opening = opening.strip_prefix(BOM).unwrap_or(&opening).trim_ascii_start();
                self.splitter = choose(self.framing, opening);
                if !matches!(self.splitter, Splitter::Undecided(_)) {
                    self.split(opening);
                }
            }
            Splitter::Events(events) => events.push(bytes, |event| match event {
                Event::Data { name, data } => reader.frame(name, data),
                Event::OtherLine(line) => read_other_line(line, &mut reader.facts),
                Event::TooLong => reader.facts.has_hole = true,
            }),
            Splitter::PrefixedLines(lines) => lines.push(bytes, |line| match line {
                Ok(line) => vercel_v4::read(line, reader),
                Err(_) => reader.facts.has_hole = true,
            }),
            Splitter::Lines(lines) => lines.push(bytes, |line| match line {
                Ok(line) => reader.frame(b"", line),
                Err(_) => reader.facts.has_hole = true,
            }),
            Splitter::Objects { objects, is_stream, has_had_one } => {
                objects.push(bytes, |object| {
                    *is_stream |= std::mem::replace(has_had_one, true);
                    match object {
                        Ok(object) => reader.frame(b"", object),
                        Err(_) => reader.facts.has_hole = true,
                    }
                })
            }
            Splitter::Text(text) => text.push(bytes, |text| reader.text(text)),
        }
    }
}

fn choose(framing: Framing, opening: &[u8]) -> Splitter {
    let objects = |is_stream| Splitter::Objects {
        objects: Objects::default(),
        is_stream,
        has_had_one: false,
    };
    let opens_events = EVENT_OPENINGS.iter().any(|start| opening.starts_with(start.as_bytes()));
    let could_be_more = TELLING_OPENINGS.iter().any(|start| start.as_bytes().starts_with(opening));
    match (framing, opening) {
        _ if BOM.starts_with(opening) => Splitter::Undecided(opening.into()),
        _ if framing == Framing::Events || opens_events => Splitter::Events(Events::default()),
        (_, [b'0'..=b'9' | b'a'..=b'k', b':', b'"' | b'[' | b'{', ..]) => {
            Splitter::PrefixedLines(Lines::default())
        }
        _ if could_be_more => Splitter::Undecided(opening.into()),
        (Framing::Json, _) => objects(opening.starts_with(b"[")),
        // RFC 7464 puts a record separator before each object.
        (Framing::Lines, [b'{' | b'[' | 0x1e, ..]) => objects(true),
        (Framing::Lines, _) => Splitter::Lines(Lines::default()),
        // A reply in plain text may itself be JSON, but then its first line does not come whole.
        _ if opens_with_a_line_of_json(opening) => objects(true),
        _ => Splitter::Text(Text::default()),
    }
}

fn opens_with_a_line_of_json(opening: &[u8]) -> bool {
    let line = memchr::memchr(b'\n', opening).map(|end| opening[..end].trim_ascii_end());
    matches!(line, Some([b'{', .., b'}']))
}

fn read_other_line(line: &[u8], facts: &mut Facts) {
    let line = String::from_utf8_lossy(line);
    let comment = line.strip_prefix(':').and_then(|comment| comment.trim_start().split_once(' '));
    if let Some((word, list)) = comment
        && word.trim_end_matches(':').eq_ignore_ascii_case("server-timing")
    {
        server_timing::read(list, &mut facts.backend);
    }
    // Old llama.cpp has an error field, and Gemini sends its errors as bare JSON.
    let field = line.trim_start_matches([' ', '\t', '{', '"']);
    if field.starts_with("error:") || field.starts_with("error\":") {
        facts.fail();
    }
}
