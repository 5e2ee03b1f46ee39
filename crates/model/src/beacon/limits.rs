//! The stated limits of a beacon.

pub const BODY_BYTES: usize = 1024 * 1024;
pub const TURNS: usize = 1000;
/// One turn's JSON. The SDK sends at most 4 kB.
pub const TURN_BYTES: usize = 16 * 1024;
pub const LABEL_CHARS: usize = 128;
pub const TAGS: usize = 8;
/// Entries in each list of a timeline.
pub const TIMELINE_ENTRIES: usize = 256;
/// Dropped values that are described for one turn.
pub const DESCRIBED_DROPS: usize = 16;
