//! One module for each command.

pub mod agent;
pub mod compare;
pub mod completions;
pub mod demo;
pub mod diagnose;
pub mod export;
pub mod forget;
pub mod import;
pub mod probe;
pub mod rebuild;
pub mod report;
pub mod serve;
pub mod tap;
