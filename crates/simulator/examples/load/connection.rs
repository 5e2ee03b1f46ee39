//! One HTTP/1.1 connection, which sends each request until it is acknowledged.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::options::Options;
use crate::traffic::{Request, Route, now_ms};

const PATIENCE: Duration = Duration::from_secs(120);
const PAUSE: Duration = Duration::from_millis(50);
const AS_A_PAGE: &str = "content-type: text/plain;charset=UTF-8\r\norigin: http://localhost:3000\r\n\
    user-agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) \
    Chrome/140.0.0.0 Safari/537.36\r\naccept: */*\r\naccept-language: en-US,en;q=0.9";
const AS_AN_EXPORTER: &str = "content-type: application/x-protobuf";

pub struct Connection<'a> {
    address: &'a str,
    stream: Option<BufReader<TcpStream>>,
    message: Vec<u8>,
}

impl<'a> Connection<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { address: &options.collector, stream: None, message: Vec::new() }
    }

    /// Returns how often it had to try again. Anything that the collector left out is an error.
    pub fn deliver(&mut self, request: &Request) -> io::Result<u64> {
        let (started, mut retries) = (Instant::now(), 0);
        loop {
            let cause = match self.exchange(request) {
                Ok((200, answer)) if answer.is_empty() => return Ok(retries),
                Ok((202, answer)) if answer.contains(r#""rejected":[],"dropped":[]"#) => {
                    return Ok(retries);
                }
                Ok((503, answer)) => io::Error::other(answer),
                Ok((status, answer)) => return Err(io::Error::other(format!("{status} {answer}"))),
                Err(cause) => cause,
            };
            if started.elapsed() > PATIENCE {
                return Err(cause);
            }
            retries += 1;
            sleep(PAUSE);
        }
    }

    fn exchange(&mut self, request: &Request) -> io::Result<(u16, String)> {
        // A stale `sent_at` would look like a wrong clock.
        let (path, headers, before, after) = match request.route {
            Route::Beacons => {
                let opening = format!(r#"{{"version":1,"sent_at":{},"turns":["#, now_ms() as u64);
                ("beacons", AS_A_PAGE, opening, "]}")
            }
            Route::Traces => ("traces", AS_AN_EXPORTER, String::new(), ""),
        };
        let (host, length) = (self.address, before.len() + request.body.len() + after.len());
        self.message.clear();
        write!(self.message, "POST /v1/{path} HTTP/1.1\r\nhost: {host}\r\n{headers}\r\n")?;
        write!(self.message, "content-length: {length}\r\n\r\n{before}")?;
        self.message.extend_from_slice(&request.body);
        self.message.extend_from_slice(after.as_bytes());

        let mut stream = match self.stream.take() {
            Some(stream) => stream,
            None => BufReader::new(TcpStream::connect(host)?),
        };
        stream.get_mut().write_all(&self.message)?;
        let answer = read_answer(&mut stream)?;
        self.stream = Some(stream);
        Ok(answer)
    }
}

fn read_answer(stream: &mut BufReader<TcpStream>) -> io::Result<(u16, String)> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    head.make_ascii_lowercase();
    let after = |mark| head.split_once(mark)?.1.split_whitespace().next();
    let status = after(" ").and_then(|status| status.parse().ok());
    let length = after("content-length:").and_then(|length| length.parse().ok());
    let (status, length) = status.zip(length).ok_or_else(|| io::Error::other(head.clone()))?;
    let mut body = vec![0; length];
    stream.read_exact(&mut body)?;
    Ok((status, String::from_utf8_lossy(&body).into_owned()))
}
