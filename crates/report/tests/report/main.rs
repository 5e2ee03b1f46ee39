//! Files in, reports out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod checks;
mod comparing;
mod figures;
mod formats;
mod hand_made;
mod saving;
mod support;
