//! A socket that can be watched from outside while hyper drives it. hyper hands a body over frame
//! by frame, so only the socket knows which frames arrived together.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// Middleboxes forget silent connections without telling either end.
const LONGEST_SILENCE: Duration = Duration::from_secs(50);

pub(crate) struct WatchedSocket {
    socket: Arc<Mutex<TcpStream>>,
    last_read: Arc<Mutex<Instant>>,
}

/// Does not keep the socket open.
#[derive(Debug)]
pub(crate) struct Watch {
    socket: Weak<Mutex<TcpStream>>,
    last_read: Arc<Mutex<Instant>>,
}

pub(crate) fn watch(socket: TcpStream) -> (WatchedSocket, Watch) {
    let (socket, last_read) = (Arc::new(socket.into()), Arc::new(Mutex::new(Instant::now())));
    let watch = Watch { socket: Arc::downgrade(&socket), last_read: last_read.clone() };
    (WatchedSocket { socket, last_read }, watch)
}

impl Watch {
    pub fn last_read(&self) -> Instant {
        *self.last_read.lock()
    }

    pub fn is_recent(&self) -> bool {
        self.last_read().elapsed() < LONGEST_SILENCE
    }

    /// Open, with nothing to read. Asks the system, which learns of a close before the runtime does.
    pub fn is_quiet(&self) -> bool {
        self.socket.upgrade().is_some_and(|socket| {
            let peeked = SockRef::from(&*socket.lock()).peek(&mut [MaybeUninit::uninit()]);
            peeked.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
        })
    }
}

impl AsyncRead for WatchedSocket {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let result = Pin::new(&mut *self.socket.lock()).poll_read(context, buffer);
        if buffer.filled().len() > before {
            *self.last_read.lock() = Instant::now();
        }
        result
    }
}

impl AsyncWrite for WatchedSocket {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.socket.lock()).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.socket.lock()).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.lock().is_write_vectored()
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.socket.lock()).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.socket.lock()).poll_shutdown(context)
    }
}
