//! One end of a TCP connection, which a test drives byte by byte.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::soon;

pub struct Wire {
    socket: TcpStream,
    unread: Vec<u8>,
}

impl Wire {
    pub fn new(socket: TcpStream) -> Self {
        socket.set_nodelay(true).unwrap();
        Self { socket, unread: Vec::new() }
    }

    pub async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        soon(self.socket.write_all(bytes.as_ref())).await.unwrap();
    }

    pub async fn write_chunk(&mut self, bytes: impl AsRef<[u8]>) {
        self.write(chunk(bytes.as_ref())).await;
    }

    /// Everything up to and including `mark`.
    pub async fn read_through(&mut self, mark: &str) -> String {
        loop {
            let start = self.unread.windows(mark.len()).position(|at| at == mark.as_bytes());
            if let Some(start) = start {
                return String::from_utf8(self.read_exactly(start + mark.len()).await).unwrap();
            }
            assert!(self.read_more().await, "closed before {mark:?}");
        }
    }

    /// In lower case.
    pub async fn read_head(&mut self) -> String {
        self.read_through("\r\n\r\n").await.to_lowercase()
    }

    pub async fn read_exactly(&mut self, length: usize) -> Vec<u8> {
        while self.unread.len() < length {
            assert!(self.read_more().await, "closed too early");
        }
        self.unread.drain(..length).collect()
    }

    /// The last chunk is empty.
    pub async fn read_chunk(&mut self) -> Vec<u8> {
        let length = usize::from_str_radix(self.read_through("\r\n").await.trim(), 16).unwrap();
        let bytes = self.read_exactly(length).await;
        assert_eq!(self.read_exactly(2).await, b"\r\n");
        bytes
    }

    /// Waits for the other end to close, and returns what it sent before.
    pub async fn read_to_close(&mut self) -> Vec<u8> {
        while self.read_more().await {}
        std::mem::take(&mut self.unread)
    }

    pub fn reset(self) {
        self.socket.set_zero_linger().unwrap();
    }

    async fn read_more(&mut self) -> bool {
        self.unread.reserve(8192);
        soon(self.socket.read_buf(&mut self.unread)).await.is_ok_and(|length| length > 0)
    }
}

pub fn chunk(bytes: &[u8]) -> Vec<u8> {
    [format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()
}
