//! Seeded, noisy traffic with planted incidents, to test the diagnosis against a known truth.
//!
//! Turns leave it as beacons and OTLP exports that say nothing of what was planted, and pass through
//! the collector's own parsing and assembly.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod backend;
mod chat;
pub mod dice;
mod incident;
pub mod people;
pub mod scenarios;
mod trial;
mod voice;
mod wire;
mod world;

pub use incident::{Fault, Incident, Time, Who};
pub use trial::Trial;
pub use world::{Kind, World};
