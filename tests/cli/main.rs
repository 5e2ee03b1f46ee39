//! The real binary, on ports that the system picks.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod demo;
mod durability;
mod probe;
mod rebuild;
mod report;
mod startup;
mod support;
mod tap;
