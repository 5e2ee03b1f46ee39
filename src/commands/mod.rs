//! One module for each command.

pub mod demo;
pub mod rebuild;
pub mod serve;
pub mod tap;
