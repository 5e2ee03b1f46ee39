//! The exit statuses other than success.

/// A check or a budget failed.
pub const FAILED: u8 = 1;
pub const COULD_NOT_RUN: u8 = 2;
