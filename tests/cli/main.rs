//! The real binary, on ports that the system picks.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod alerts;
mod clickhouse;
#[path = "../clickhouse/server.rs"]
mod clickhouse_server;
mod demo;
mod durability;
#[path = "../vectors/hostile.rs"]
mod hostile;
#[path = "../../crates/server/tests/server/inbox.rs"]
mod inbox;
mod labels;
mod packaging;
mod probe;
mod rebuild;
mod relay;
mod report;
mod startup;
mod support;
mod tap;
mod transfer;
