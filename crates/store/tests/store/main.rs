//! What any store must do, run on each, and then what is particular to one.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

#[macro_use]
mod support;

mod aggregates;
mod agreement;
#[path = "../../../model/tests/model/any_conversation.rs"]
mod any_conversation;
mod any_order;
#[path = "../../../model/tests/model/any_trace.rs"]
mod any_trace;
mod appends;
mod clickhouse;
#[path = "../../../../tests/clickhouse/server.rs"]
mod clickhouse_server;
mod embedded;
#[path = "../../../../tests/vectors/hostile.rs"]
mod hostile;
mod labels;
mod listings;
mod reference;
mod spans;
mod tables;
mod upkeep;
