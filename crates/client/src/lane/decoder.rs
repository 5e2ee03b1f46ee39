//! Cuts an HTTP/1.1 response into its parts, by RFC 9112, however the network has cut it.

use std::io::{self, ErrorKind};
use std::time::Instant;

use http::header::{CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING};
use http::response::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Response, StatusCode, Version};
use httparse::{EMPTY_HEADER, Status};

use super::Part;
use crate::ConnectTimings;

/// For a head, a chunk's size line, or trailers.
const LONGEST_TEXT: usize = 32 * 1024;
const MOST_HEADERS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Head,
    Body { left: u64 },
    BodyUntilClose,
    ChunkSize,
    Chunk { left: u64 },
    ChunkEnd,
    Trailers,
    Nothing,
}

/// The bytes that were used and what follows them, or nothing if more must come first.
type Step = io::Result<Option<(usize, Awaited)>>;

pub(super) struct Decoder {
    awaited: Awaited,
    /// The start of a text whose end has yet to come.
    held: Vec<u8>,
    keeps_connection: bool,
    is_for_head_request: bool,
    connected: Option<ConnectTimings>,
}

impl Decoder {
    pub fn new(method: &Method, connected: Option<ConnectTimings>) -> Self {
        Self {
            awaited: Awaited::Head,
            held: Vec::new(),
            keeps_connection: false,
            is_for_head_request: method == Method::HEAD,
            connected,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.awaited == Awaited::Nothing
    }

    pub fn keeps_connection(&self) -> bool {
        self.keeps_connection
    }

    pub fn push(
        &mut self,
        bytes: &[u8],
        at: Instant,
        take: &mut impl FnMut(Part),
    ) -> io::Result<()> {
        let mut held = std::mem::take(&mut self.held);
        let mut rest = bytes;
        if !held.is_empty() {
            held.extend(bytes);
            rest = &held;
        }
        while !rest.is_empty() {
            let Some((used, next)) = self.step(rest, at, take)? else {
                self.held = rest.into();
                break;
            };
            (rest, self.awaited) = (&rest[used..], next);
        }
        if self.held.len() > LONGEST_TEXT {
            return Err(invalid("the response has more than 32 KiB of headers"));
        }
        Ok(())
    }

    /// The server has closed the connection.
    pub fn close(&mut self) -> io::Result<()> {
        if self.awaited != Awaited::BodyUntilClose {
            let cause = "the connection closed before the response was complete";
            return Err(io::Error::new(ErrorKind::UnexpectedEof, cause));
        }
        (self.awaited, self.keeps_connection) = (Awaited::Nothing, false);
        Ok(())
    }

    fn step(&mut self, bytes: &[u8], at: Instant, take: &mut impl FnMut(Part)) -> Step {
        let mut data = |most: u64| {
            let used = most.min(bytes.len() as u64);
            take(Part::Data(&bytes[..used as usize], at));
            (used as usize, most - used)
        };
        Ok(match self.awaited {
            Awaited::Head => return self.head(bytes, take),
            Awaited::Body { left } => Some(match data(left) {
                (used, 0) => (used, Awaited::Nothing),
                (used, left) => (used, Awaited::Body { left }),
            }),
            Awaited::BodyUntilClose => Some((data(u64::MAX).0, Awaited::BodyUntilClose)),
            Awaited::ChunkSize => return chunk_size(bytes),
            Awaited::Chunk { left } => Some(match data(left) {
                (used, 0) => (used, Awaited::ChunkEnd),
                (used, left) => (used, Awaited::Chunk { left }),
            }),
            Awaited::ChunkEnd => match bytes {
                [b'\r'] => None,
                [b'\r', b'\n', ..] => Some((2, Awaited::ChunkSize)),
                _ => return Err(invalid("a chunk is not of the size that it states")),
            },
            Awaited::Trailers => return trailers(bytes, take),
            // Bytes beyond the end could pass for the next response.
            Awaited::Nothing => {
                self.keeps_connection = false;
                Some((bytes.len(), Awaited::Nothing))
            }
        })
    }

    #[cold]
    fn head(&mut self, bytes: &[u8], take: &mut impl FnMut(Part)) -> Step {
        let mut headers = [EMPTY_HEADER; MOST_HEADERS];
        let mut parsed = httparse::Response::new(&mut headers);
        let status = parsed.parse(bytes);
        let status = status.map_err(|cause| invalid(format!("not an HTTP response: {cause}")))?;
        let Status::Complete(used) = status else { return Ok(None) };

        let (mut head, ()) = Response::new(()).into_parts();
        head.status = StatusCode::from_u16(parsed.code.unwrap_or_default()).map_err(invalid)?;
        head.version = if parsed.version == Some(0) { Version::HTTP_10 } else { Version::HTTP_11 };
        head.headers = header_map(parsed.headers)?;
        let is_switching = head.status == StatusCode::SWITCHING_PROTOCOLS;
        if head.status.is_informational() && !is_switching {
            return Ok(Some((used, Awaited::Head)));
        }
        let has_no_body = matches!(head.status.as_u16(), 101 | 204 | 304);
        let next = if has_no_body || self.is_for_head_request {
            Awaited::Nothing
        } else {
            body_of(&head)?
        };
        let may_stay = head.version == Version::HTTP_11 || has_option(&head.headers, "keep-alive");
        self.keeps_connection = may_stay && !is_switching && !asks_to_close(&head.headers);
        take(Part::Head(head.into(), self.connected));
        Ok(Some((used, next)))
    }
}

fn body_of(head: &Parts) -> io::Result<Awaited> {
    if let Some(coding) = items(&head.headers, TRANSFER_ENCODING).last() {
        let is_chunked = coding.eq_ignore_ascii_case(b"chunked");
        return Ok(if is_chunked { Awaited::ChunkSize } else { Awaited::BodyUntilClose });
    }
    let mut lengths = items(&head.headers, CONTENT_LENGTH);
    let Some(length) = lengths.next() else { return Ok(Awaited::BodyUntilClose) };
    let is_one_number = length.iter().all(u8::is_ascii_digit) && lengths.all(|it| it == length);
    match String::from_utf8_lossy(length).parse().ok().filter(|_| is_one_number) {
        Some(0) => Ok(Awaited::Nothing),
        Some(left) => Ok(Awaited::Body { left }),
        None => Err(invalid("the response's Content-Length is not one number")),
    }
}

fn chunk_size(bytes: &[u8]) -> Step {
    // httparse takes an empty line for a size of 0, which would end the body.
    let has_digit = bytes.first().is_some_and(u8::is_ascii_hexdigit);
    match httparse::parse_chunk_size(bytes).ok().filter(|_| has_digit) {
        Some(Status::Complete((used, 0))) => Ok(Some((used, Awaited::Trailers))),
        Some(Status::Complete((used, left))) => Ok(Some((used, Awaited::Chunk { left }))),
        Some(Status::Partial) => Ok(None),
        None => Err(invalid("a chunk does not begin with its size")),
    }
}

#[cold]
fn trailers(bytes: &[u8], take: &mut impl FnMut(Part)) -> Step {
    let mut headers = [EMPTY_HEADER; MOST_HEADERS];
    let status = httparse::parse_headers(bytes, &mut headers).map_err(invalid)?;
    let Status::Complete((used, trailers)) = status else { return Ok(None) };
    if !trailers.is_empty() {
        take(Part::Trailers(header_map(trailers)?.into()));
    }
    Ok(Some((used, Awaited::Nothing)))
}

fn header_map(headers: &[httparse::Header]) -> io::Result<HeaderMap> {
    let pair = |header: &httparse::Header| {
        let name = HeaderName::try_from(header.name).map_err(invalid)?;
        Ok((name, HeaderValue::try_from(header.value).map_err(invalid)?))
    };
    headers.iter().map(pair).collect()
}

pub(super) fn asks_to_close(headers: &HeaderMap) -> bool {
    has_option(headers, "close")
}

fn has_option(headers: &HeaderMap, option: &str) -> bool {
    items(headers, CONNECTION).any(|item| item.eq_ignore_ascii_case(option.as_bytes()))
}

/// Of a header that is a list, over all its lines.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &[u8]> {
    let lines = headers.get_all(name).into_iter();
    lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).map(<[u8]>::trim_ascii)
}

fn invalid(cause: impl Into<crate::BoxError>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHUNKED: &str = "HTTP/1.1 200 OK\r\nTransfer-Encoding: Chunked\r\n\r\n";

    /// The parts, then `kept`, `closed` or the error.
    fn decode<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> String {
        let (mut decoder, mut seen) = (Decoder::new(&Method::POST, None), String::new());
        let mut take = |part: Part| match part {
            Part::Head(head, _) => seen += &format!("{} ", head.status.as_u16()),
            Part::Data(bytes, _) => seen += &String::from_utf8_lossy(bytes),
            Part::Trailers(trailers) => seen += &format!(" {trailers:?}"),
        };
        let read =
            reads.into_iter().try_for_each(|read| decoder.push(read, Instant::now(), &mut take));
        match read.and_then(|()| if decoder.has_ended() { Ok(()) } else { decoder.close() }) {
            Ok(()) => seen + if decoder.keeps_connection() { "|kept" } else { "|closed" },
            Err(error) => format!("{seen}|{error}"),
        }
    }

    #[test]
    fn a_response_reads_the_same_however_it_is_cut() {
        let sized = |head: &str| format!("{head}\r\nContent-Length: 2\r\n\r\nab");
        let chunked = |body: &str| format!("{CHUNKED}{body}");
        let cut_off = "|the connection closed before the response was complete";
        let no_length = "|the response's Content-Length is not one number";
        for (response, expected) in [
            (chunked("1\r\na\r\nA;x=y\r\n0123456789\r\n0\r\n\r\n"), "200 a0123456789|kept"),
            (chunked("1\r\na\r\n0\r\nTime: 1\r\n\r\n"), r#"200 a {"time": "1"}|kept"#),
            (chunked("1\r\na\r\n"), &format!("200 a{cut_off}")),
            (chunked("1\r\nab\r\n"), "200 a|a chunk is not of the size that it states"),
            (chunked("\r\n\r\n"), "200 |a chunk does not begin with its size"),
            (chunked("10000000000000000\r\n"), "200 |a chunk does not begin with its size"),
            (sized("HTTP/1.1 429"), "429 ab|kept"),
            (sized("HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK"), "200 ab|kept"),
            (sized("HTTP/1.1 200 OK\r\nConnection: x, Close"), "200 ab|closed"),
            (sized("HTTP/1.0 200 OK"), "200 ab|closed"),
            (sized("HTTP/1.0 200 OK\r\nConnection: keep-alive"), "200 ab|kept"),
            (sized("HTTP/1.1 200 OK") + "c", "200 ab|closed"),
            (sized("HTTP/1.1 200 OK\r\nContent-Length: 2"), "200 ab|kept"),
            (sized("HTTP/1.1 200 OK\r\nContent-Length: 1"), no_length),
            ("HTTP/1.1 200 OK\r\nContent-Length: +1\r\n\r\n".into(), no_length),
            ("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\na".into(), &format!("200 a{cut_off}")),
            ("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n".into(), "200 |kept"),
            ("HTTP/1.1 200 OK\n\nab".into(), "200 ab|closed"),
            ("HTTP/1.1 204 No Content\r\n\r\n".into(), "204 |kept"),
            ("HTTP/1.1 101 Switching\r\n\r\n".into(), "101 |closed"),
            ("HTTP/1.1 200".into(), cut_off),
            ("SSH-2.0\r\n".into(), "|not an HTTP response: invalid HTTP version"),
        ] {
            for size in 1..=response.len() {
                assert_eq!(
                    decode(response.as_bytes().chunks(size)),
                    expected,
                    "{response} by {size}"
                );
            }
        }
    }

    #[test]
    fn text_without_end_is_refused() {
        for opening in ["HTTP/1.1 200 OK\r\nA: ", &format!("{CHUNKED}0\r\nA: ")] {
            let endless = std::iter::repeat([b'a'; 4096].as_slice());
            let seen = decode([opening.as_bytes()].into_iter().chain(endless));
            assert!(seen.ends_with("more than 32 KiB of headers"), "{seen}");
        }
    }
}
