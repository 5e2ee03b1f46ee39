//! Ids of turns, traces and spans: hexadecimal of a fixed length, and never all zeros.

use std::fmt;
use std::num::{NonZeroU64, NonZeroU128};
use std::str::FromStr;

use sha2::{Digest, Sha256};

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

/// These bits set the ids of server turns apart, so that no beacon can take one over.
const MARK_BITS: u128 = 0xffff_ffff << 48;
const MARK: NonZeroU128 = NonZeroU128::new(0x5e7f_e70d << 48).unwrap();

impl TurnId {
    /// The id of the turn that a request makes without a beacon. It never changes.
    pub fn of_request(trace: TraceId, span: SpanId) -> Self {
        let digest = Sha256::digest(format!("{trace}{span}"));
        let bits = digest.iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        Self(MARK | (bits & !MARK_BITS))
    }

    pub fn is_of_request(self) -> bool {
        self.get() & MARK_BITS == MARK.get()
    }
}
