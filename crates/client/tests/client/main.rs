#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod endpoint;
mod lane;
mod reuse;
mod server;
mod tls;
