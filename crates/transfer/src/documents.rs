//! Cuts a file into its JSON documents: one a line, or indented over several.

use std::io::{BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use serde::de::IgnoredAny;

use crate::FileError;

/// A document is held whole. A file may have any number of them.
pub(crate) const DOCUMENT_BYTES: u64 = 512 * 1024 * 1024;
const BUFFER_BYTES: usize = 256 * 1024;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Documents<'a> {
    text: Box<dyn BufRead + 'a>,
    lines_read: u64,
    /// The first document decides it.
    is_indented: Option<bool>,
    document: Vec<u8>,
}

impl<'a> Documents<'a> {
    pub fn new(file: impl Read + 'a) -> Result<Self, FileError> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
        let mut text: Box<dyn BufRead> = match file.fill_buf()? {
            [0x1f, 0x8b, ..] => {
                Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(file)))
            }
            _ => Box::new(file),
        };
        match text.fill_buf()? {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] => return Err(FileError::Utf16),
            start if start.starts_with(BYTE_ORDER_MARK) => text.consume(BYTE_ORDER_MARK.len()),
            _ => {}
        }
        Ok(Self { text, lines_read: 0, is_indented: None, document: Vec::new() })
    }

    /// The next document, with the number of its first line.
    pub fn next(&mut self) -> Result<Option<(u64, &[u8])>, FileError> {
        loop {
            self.document.clear();
            if !self.read_line()? {
                return Ok(None);
            }
            if !self.document.trim_ascii().is_empty() {
                break;
            }
        }
        let first_line = self.lines_read;
        let is_unfinished = |json: &[u8]| {
            serde_json::from_slice::<IgnoredAny>(json).is_err_and(|error| error.is_eof())
        };
        if *self.is_indented.get_or_insert_with(|| is_unfinished(&self.document)) {
            let (mut depth, mut scanned) = (0, 0);
            loop {
                depth += change_of_depth(&self.document[scanned..]);
                scanned = self.document.len();
                if depth <= 0 || !self.read_line()? {
                    break;
                }
            }
        }
        Ok(Some((first_line, self.document.trim_ascii_end())))
    }

    fn read_line(&mut self) -> Result<bool, FileError> {
        let room = DOCUMENT_BYTES + 1 - self.document.len() as u64;
        let read = self.text.by_ref().take(room).read_until(b'\n', &mut self.document)?;
        self.lines_read += 1;
        if self.document.len() as u64 > DOCUMENT_BYTES {
            return Err(FileError::TooLarge { line: self.lines_read });
        }
        Ok(read > 0)
    }
}

/// How many more objects a line opens than it closes. A string never spans lines.
fn change_of_depth(line: &[u8]) -> i64 {
    let (mut change, mut is_in_string) = (0, false);
    let mut bytes = line.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'{' if !is_in_string => change += 1,
            b'}' if !is_in_string => change -= 1,
            _ => {}
        }
    }
    change
}
