//! The addresses that a command listens on, and the signal that ends it.

use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpSocket};

/// Room for a burst of thousands of connections; the system lowers it to its own limit.
const BACKLOG: u32 = 4096;

/// Reads `127.0.0.1:4318`, `[::1]:4318` or `localhost:4318`.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let addresses = text.to_socket_addrs().ok();
    (addresses.and_then(|all| all.min_by_key(SocketAddr::is_ipv6)))
        .ok_or_else(|| "expected a host and a port, such as 127.0.0.1:4318".into())
}

pub fn bind(address: SocketAddr) -> Result<TcpListener> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this option would let two programs share the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    listen().with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}

/// Each stream takes a socket or two, and many systems start a program with room for 1,024.
pub fn raise_file_limit() {
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        eprintln!("tokenglass: cannot raise the limit on open files: {error}");
    }
}

/// Catches Ctrl-C and SIGTERM from now on, and resolves at the first.
#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
