#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod odd_input;
mod timing;
mod vectors;
