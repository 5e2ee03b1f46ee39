//! The server of bench/probe: streams Chat Completions on loopback, and logs the true wait of each.
//! It needs only the standard library, so that `rustc -O` builds it in a moment.
//!
//! `timed_server LOG FIRST_TOKEN_MS TOKENS` takes a listening socket as its standard input. Each
//! line of LOG holds a request's `X-Request-Id` and the milliseconds from its arrival to the write
//! of its first token.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

const TOKEN_GAP: Duration = Duration::from_millis(20);
const MOST_CONNECTIONS: usize = 1000;
const HEAD: &str =
    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n";

#[derive(Clone, Copy)]
struct Reply {
    first_token: Duration,
    tokens: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, log, first_token_ms, tokens] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: timed_server LOG FIRST_TOKEN_MS TOKENS".into());
    };
    let first_token = Duration::from_millis(first_token_ms.parse()?);
    let reply = Reply { first_token, tokens: tokens.parse()? };
    let log = &File::options().create(true).append(true).open(log)?;
    let listener = inherited_listener()?;
    // Linux would grow the table of descriptors inside `accept`, and so stamp those arrivals late.
    drop((0..MOST_CONNECTIONS).map(|_| listener.try_clone()).collect::<Vec<_>>());
    thread::scope(|threads| {
        loop {
            let (socket, accepted) = (listener.accept()?.0, Instant::now());
            threads.spawn(move || serve(&socket, accepted, reply, log));
        }
    })
}

/// The standard library's own has a backlog of 128, and a client that overflowed it would be blamed.
fn inherited_listener() -> io::Result<TcpListener> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().map(TcpListener::from);
    #[cfg(not(unix))]
    Err(io::ErrorKind::Unsupported.into())
}

fn serve(socket: &TcpStream, accepted: Instant, reply: Reply, mut log: &File) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let mut requests = BufReader::new(socket);
    // A client's wait on a new connection includes its opening.
    let mut accepted = Some(accepted);
    while !requests.fill_buf()?.is_empty() {
        let arrived = accepted.take().unwrap_or_else(Instant::now);
        let id = read_request(&mut requests)?;
        let wait = stream(socket, arrived, reply)? - arrived;
        log.write_all(format!("{id} {}\n", wait.as_secs_f64() * 1000.0).as_bytes())?;
    }
    Ok(())
}

/// Returns its id.
fn read_request(reader: &mut impl BufRead) -> io::Result<String> {
    let (mut id, mut length) = (String::new(), 0);
    for line in reader.by_ref().lines() {
        let line = line?.to_lowercase();
        match line.split_once(": ") {
            Some(("x-request-id", value)) => id = value.into(),
            Some(("content-length", value)) => length = value.parse().map_err(io::Error::other)?,
            _ if line.is_empty() => break,
            _ => {}
        }
    }
    io::copy(&mut reader.take(length), &mut io::sink())?;
    Ok(id)
}

/// Returns when the first token was written.
fn stream(mut socket: &TcpStream, arrived: Instant, reply: Reply) -> io::Result<Instant> {
    let token = event(r#"{"content":" word"}"#, "null");
    let end = event("{}", r#""stop""#) + &chunk("[DONE]") + "0\r\n\r\n";
    socket.write_all(HEAD.as_bytes())?;
    sleep(reply.first_token.saturating_sub(arrived.elapsed()));
    let first = Instant::now();
    for index in 0..reply.tokens {
        sleep((TOKEN_GAP * index).saturating_sub(first.elapsed()));
        socket.write_all(token.as_bytes())?;
    }
    socket.write_all(end.as_bytes())?;
    Ok(first)
}

fn event(delta: &str, finish_reason: &str) -> String {
    chunk(&format!(
        r#"{{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"timed","choices":[{{"index":0,"delta":{delta},"finish_reason":{finish_reason}}}]}}"#
    ))
}

fn chunk(data: &str) -> String {
    let event = format!("data: {data}\n\n");
    format!("{:x}\r\n{event}\r\n", event.len())
}
