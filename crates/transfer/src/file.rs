//! Reads an export or a file of OTLP JSON into lines of evidence. Spans are reduced here, so the
//! content in a file never leaves the machine that holds it.

use std::io::{self, Read};
use std::ops::ControlFlow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::documents::{DOCUMENT_BYTES, Documents};
use crate::line::cause_of;
use crate::{Begin, End, LINE_BYTES, Line};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read it to its end: {0}")]
    Unreadable(io::Error),
    #[error("it is saved as UTF-16; save it as UTF-8")]
    Utf16,
    #[error("it is empty")]
    Empty,
    #[error("line {line}: expected a Tokenglass export or OTLP JSON: {cause}")]
    Unknown { line: u64, cause: String },
    #[error("line {line}: {cause}")]
    Version { line: u64, cause: String },
    #[error("line {line}: a JSON document may have {DOCUMENT_BYTES} bytes; write one a line")]
    TooLarge { line: u64 },
    #[error("what begins on line {line} is cut off: its end is missing")]
    CutOff { line: u64 },
    #[error("line {line}: an export ends here, and its first line is missing")]
    NoBeginning { line: u64 },
    #[error(
        "line {line}: the export had {stated} lines of evidence, and {found} are here; if it was \
         edited on purpose, remove its first and last lines"
    )]
    Miscounted { line: u64, stated: u64, found: u64 },
}

impl From<io::Error> for FileError {
    fn from(cause: io::Error) -> Self {
        Self::Unreadable(cause)
    }
}

pub enum Found<'a> {
    /// JSON without a line break. The collector has yet to check it.
    Evidence(&'a [u8]),
    Fault(String),
}

/// The key that tells what a document is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
struct Keys {
    #[serde(rename = "tokenglass_export")]
    begin: Option<Begin>,
    end: Option<End>,
    client: Option<IgnoredAny>,
    span: Option<IgnoredAny>,
    resource_spans: Option<IgnoredAny>,
    /// A file exporter may write all signals to one file.
    #[serde(alias = "resourceLogs")]
    resource_metrics: Option<IgnoredAny>,
}

const NO_KNOWN_KEY: &str = "expected an object with client, span or resourceSpans";

/// Gives `take` each thing in `file`, with its line, until it breaks. The file may be gzip.
pub fn read_file(
    file: impl Read,
    mut take: impl FnMut(u64, Found) -> ControlFlow<()>,
) -> Result<(), FileError> {
    let mut documents = Documents::new(file)?;
    let mut is_first = true;
    // The first line of the export that is under way, and the lines since.
    let mut export: Option<(u64, u64)> = None;
    while let Some((line, json)) = documents.next()? {
        let mut fault = |cause: String| match is_first {
            true => Err(FileError::Unknown { line, cause }),
            false => Ok(take(line, Found::Fault(cause))),
        };
        let flow = match serde_json::from_slice(json) {
            Ok(Keys { begin: Some(begin), .. }) => {
                begin.check().map_err(|cause| FileError::Version { line, cause })?;
                if let Some((line, _)) = export.replace((line, 0)) {
                    return Err(FileError::CutOff { line });
                }
                is_first = false;
                continue;
            }
            Ok(Keys { end: Some(End { pieces: stated }), .. }) => match export.take() {
                Some((_, found)) if found != stated => {
                    return Err(FileError::Miscounted { line, stated, found });
                }
                Some(_) => continue,
                None => return Err(FileError::NoBeginning { line }),
            },
            Ok(Keys { client: Some(_), .. } | Keys { span: Some(_), .. }) => {
                take_evidence(line, json, &mut take)
            }
            Ok(Keys { resource_spans: Some(_), .. }) => take_spans(line, json, &mut take),
            Ok(Keys { resource_metrics: Some(_), .. }) => ControlFlow::Continue(()),
            Ok(_) => fault(NO_KNOWN_KEY.into())?,
            Err(error) if error.is_eof() && (is_first || error.line() > 1) => {
                return Err(FileError::CutOff { line });
            }
            Err(error) if error.line() > 1 && !error.is_data() => {
                take(line + error.line() as u64 - 1, Found::Fault(cause_of(&error)))
            }
            // The parser would quote the value, and this may be anyone's file.
            Err(error) if error.is_data() => fault(NO_KNOWN_KEY.into())?,
            Err(error) => fault(cause_of(&error))?,
        };
        if flow.is_break() {
            return Ok(());
        }
        is_first = false;
        export = export.map(|(line, found)| (line, found + 1));
    }
    match export {
        Some((line, _)) => Err(FileError::CutOff { line }),
        None if is_first => Err(FileError::Empty),
        None => Ok(()),
    }
}

fn take_evidence(
    line: u64,
    json: &[u8],
    take: &mut impl FnMut(u64, Found) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if json.len() > LINE_BYTES {
        take(line, Found::Fault(format!("is longer than {LINE_BYTES} bytes")))
    } else if json.contains(&b'\n') {
        let lines = json.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        take(line, Found::Evidence(&lines.collect::<Vec<_>>().concat()))
    } else {
        take(line, Found::Evidence(json))
    }
}

fn take_spans(
    first_line: u64,
    json: &[u8],
    take: &mut impl FnMut(u64, Found) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let spans = match tokenglass_otlp::read_document(json) {
        Ok(spans) => spans,
        Err(error) => return take(first_line, Found::Fault(error.to_string())),
    };
    let (mut line, mut counted) = (first_line, 0);
    for (offset, span) in spans {
        line += json[counted..offset].iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted = offset;
        match span {
            Ok(span) => take(line, Found::Evidence(Line::Span(span).to_bytes().trim_ascii_end()))?,
            Err(cause) => take(line, Found::Fault(cause))?,
        }
    }
    ControlFlow::Continue(())
}
