//! What any store must do, and what the embedded one does with its folder.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod aggregates;
mod appends;
mod embedded;
mod listings;
mod support;
