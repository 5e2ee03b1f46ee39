//! Writes an HTTP/1.1 request to a socket, and reads its response.

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http::{Request, header};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};

use super::Part;
use super::decoder::{Decoder, asks_to_close};
use crate::connect::Transport;
use crate::{ConnectTimings, Endpoint};

/// The most that a TLS record holds.
const READ_SIZE: usize = 16 * 1024;

pub(super) struct Wire(pub Transport);

impl Wire {
    /// Whatever an idle server has sent is its farewell.
    pub fn is_usable(&self) -> bool {
        self.0.watch.is_recent() && self.0.watch.is_quiet()
    }

    /// Says whether the connection can take another request.
    pub async fn exchange(
        &mut self,
        endpoint: &Endpoint,
        request: Request<Bytes>,
        connected: Option<ConnectTimings>,
        take: &mut impl FnMut(Part),
    ) -> io::Result<bool> {
        let mut decoder = Decoder::new(request.method(), connected);
        let (mut unsent, mut sent) = (encode(endpoint, &request), None);
        poll_fn(|context| {
            // A server may refuse a request before it has read it all. So reading does not wait for
            // writing, and it is the read that reports a broken connection.
            if sent.is_none()
                && let Poll::Ready(result) = self.poll_send(context, &mut unsent)
            {
                sent = Some(result.is_ok());
            }
            self.poll_receive(context, &mut decoder, take)
        })
        .await?;
        Ok(sent == Some(true) && decoder.keeps_connection() && !asks_to_close(request.headers()))
    }

    fn poll_send(&mut self, context: &mut Context, unsent: &mut Bytes) -> Poll<io::Result<()>> {
        ready!(pin!(self.0.stream.write_all_buf(unsent)).poll(context))?;
        Pin::new(&mut self.0.stream).poll_flush(context)
    }

    fn poll_receive(
        &mut self,
        context: &mut Context,
        decoder: &mut Decoder,
        take: &mut impl FnMut(Part),
    ) -> Poll<io::Result<()>> {
        // On the stack, all streams share it, and it stays in the processor's cache.
        let mut space = [MaybeUninit::uninit(); READ_SIZE];
        while !decoder.has_ended() {
            let mut buffer = ReadBuf::uninit(&mut space);
            ready!(Pin::new(&mut self.0.stream).poll_read(context, &mut buffer))?;
            match buffer.filled() {
                [] => decoder.close()?,
                bytes => decoder.push(bytes, self.0.watch.last_read(), take)?,
            }
        }
        Poll::Ready(Ok(()))
    }
}

/// The types of `http` admit no line break, so nothing here needs escaping.
fn encode(endpoint: &Endpoint, request: &Request<Bytes>) -> Bytes {
    let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
    let (method, host, body) = (request.method(), endpoint.authority(), request.body());
    let length = body.len();
    let opening =
        format!("{method} {path} HTTP/1.1\r\nhost: {host}\r\ncontent-length: {length}\r\n");
    let mut pieces = vec![opening.as_bytes()];
    for (name, value) in request.headers() {
        if ![header::HOST, header::CONTENT_LENGTH, header::TRANSFER_ENCODING].contains(name) {
            pieces.extend([name.as_ref(), b": ".as_slice(), value.as_bytes(), b"\r\n"]);
        }
    }
    pieces.extend([b"\r\n".as_slice(), body]);
    pieces.concat().into()
}
