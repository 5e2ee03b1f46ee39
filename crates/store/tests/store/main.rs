//! What any store must do, and what the embedded one does with its folder.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod aggregates;
#[path = "../../../model/tests/model/any_conversation.rs"]
mod any_conversation;
#[path = "../../../model/tests/model/any_trace.rs"]
mod any_trace;
mod appends;
mod embedded;
mod listings;
mod reference;
mod spans;
mod support;
mod tables;
