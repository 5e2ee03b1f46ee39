//! The files that `export` writes and `import` reads.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod documents;
mod file;
mod line;

pub use file::{FileError, Found, read_file};
pub use line::{Begin, End, Line};

pub const MEDIA_TYPE: &str = "application/x-ndjson";
/// The size that one request of an import may have.
pub const BATCH_BYTES: usize = 4 * 1024 * 1024;
/// Far more than any evidence has.
pub const LINE_BYTES: usize = 64 * 1024;
