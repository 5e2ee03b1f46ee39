//! What evidence is looked up by.

use tokenglass_model::{Evidence, TraceId, TurnId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// The reports of a turn that counted when they arrived. So the newest of them counts now.
    Report(TurnId),
    /// The reports of a turn that arrived after a better one.
    Outdated(TurnId),
    Spans(TraceId),
    /// The reports that named a trace while they counted.
    Links(TraceId),
    /// Leads to the day of a turn that spans made, and not to evidence.
    Request(TurnId),
}

const KIND_BITS: u64 = 0b111;
const REQUEST: u64 = 4;

impl Key {
    fn kind_and_id(self) -> (u64, u128) {
        match self {
            Self::Report(id) => (0, id.get()),
            Self::Outdated(id) => (1, id.get()),
            Self::Spans(id) => (2, id.get()),
            Self::Links(id) => (3, id.get()),
            Self::Request(id) => (REQUEST, id.get()),
        }
    }

    /// This is stored, so it never changes. Keys of one id differ only in the last bits, and so
    /// share their way through the directory. The salt keeps senders from choosing that way.
    pub fn digest(self, salt: u64) -> u64 {
        let (kind, id) = self.kind_and_id();
        mix(mix((id >> 64) as u64 ^ salt) ^ id as u64) & !KIND_BITS | kind
    }

    pub fn is_request(digest: u64) -> bool {
        digest & KIND_BITS == REQUEST
    }

    /// Text that the line of each matching piece holds.
    pub fn needle(self) -> String {
        format!("{:032x}", self.kind_and_id().1)
    }

    pub fn matches(self, piece: &Evidence) -> bool {
        match (self, piece) {
            (Self::Report(id) | Self::Outdated(id), Evidence::Client(report)) => report.id == id,
            (Self::Links(trace), Evidence::Client(report)) => report.trace_id == Some(trace),
            (Self::Spans(trace), Evidence::Span(span)) => span.trace_id == trace,
            _ => false,
        }
    }
}

/// The finaliser of SplitMix64.
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
