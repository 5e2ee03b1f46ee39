//! The collector's routes, called in process on a real store.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod access;
mod alerts;
mod beacons;
mod budgets;
mod comparing;
mod config;
mod diagnosis;
mod exports;
mod grpc;
mod histograms;
#[path = "../../../../tests/vectors/hostile.rs"]
mod hostile;
mod importing;
mod inbox;
mod labels;
mod login;
mod operations;
mod queries;
mod retention;
mod senders;
mod support;
mod traces;
mod voice;
