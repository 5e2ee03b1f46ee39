//! Reads a copy of a compressed reply. The reply itself passes as it is.

use std::io::{self, Write};

use flate2::write::GzDecoder;
use http::{HeaderMap, HeaderValue, header};

use crate::headers;

/// No model writes this much between two reads, and inflating more would hold up other calls.
const MOST_PER_READ: usize = 4 << 20;

/// Leaves the upstream no choice of a coding that the tap cannot read.
pub(crate) fn offer_only_gzip(request: &mut HeaderMap) {
    if request.contains_key(header::ACCEPT_ENCODING) {
        let gzip = headers::items(request, header::ACCEPT_ENCODING).find(|offer| {
            offer.split(';').next().is_some_and(|name| name.trim().eq_ignore_ascii_case("gzip"))
        });
        let gzip = gzip.and_then(|offer| offer.parse().ok());
        let offer = gzip.unwrap_or(HeaderValue::from_static("identity"));
        request.insert(header::ACCEPT_ENCODING, offer);
    }
}

pub(crate) enum Decoder {
    Identity,
    Gzip(Box<GzDecoder<Vec<u8>>>),
    Unreadable,
}

impl Decoder {
    pub fn of(response: &HeaderMap) -> Self {
        let codings: Vec<_> = headers::items(response, header::CONTENT_ENCODING)
            .filter(|coding| !coding.eq_ignore_ascii_case("identity"))
            .collect();
        match codings[..] {
            [] => Self::Identity,
            [coding] if coding.eq_ignore_ascii_case("gzip") => {
                Self::Gzip(Box::new(GzDecoder::new(Vec::new())))
            }
            _ => Self::Unreadable,
        }
    }

    /// Returns whether `take` has had all of the reply so far.
    pub fn decode(&mut self, bytes: &[u8], mut take: impl FnMut(&[u8])) -> bool {
        match self {
            Self::Identity => take(bytes),
            Self::Gzip(decoder) => {
                if inflate(decoder, bytes, take).is_err() {
                    *self = Self::Unreadable;
                }
            }
            Self::Unreadable => {}
        }
        !matches!(self, Self::Unreadable)
    }
}

fn inflate(
    decoder: &mut GzDecoder<Vec<u8>>,
    bytes: &[u8],
    mut take: impl FnMut(&[u8]),
) -> io::Result<()> {
    let mut inflated = 0;
    // Deflate grows about a thousandfold at most, so a small piece bounds the buffer.
    for piece in bytes.chunks(512) {
        decoder.write_all(piece)?;
        decoder.flush()?;
        let plain = std::mem::take(decoder.get_mut());
        inflated += plain.len();
        if inflated > MOST_PER_READ {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        take(&plain);
    }
    Ok(())
}
