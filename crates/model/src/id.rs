//! Ids of turns, traces and spans: hexadecimal of a fixed length, and never all zeros.

use std::fmt;
use std::num::{NonZeroU64, NonZeroU128};
use std::str::FromStr;

use crate::text::travels_as_text;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("expected {digits} hexadecimal digits, not all zero")]
pub struct InvalidId {
    digits: usize,
}

macro_rules! hex_id {
    ($name:ident, $non_zero:ty, $integer:ty, $digits:literal) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name($non_zero);

        impl $name {
            pub fn new(value: $integer) -> Option<Self> {
                <$non_zero>::new(value).map(Self)
            }

            pub fn get(self) -> $integer {
                self.0.get()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:0width$x}", self.0, width = $digits)
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                <$integer>::from_str_radix(text, 16)
                    .ok()
                    .filter(|_| text.len() == $digits && !text.starts_with('+'))
                    .and_then(Self::new)
                    .ok_or(InvalidId { digits: $digits })
            }
        }

        travels_as_text!($name);
    };
}

hex_id!(TurnId, NonZeroU128, u128, 32);
hex_id!(TraceId, NonZeroU128, u128, 32);
hex_id!(SpanId, NonZeroU64, u64, 16);
