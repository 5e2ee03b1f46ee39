//! Estimates how much of a prompt's start was sent lately. It keeps only hashes, under a key that
//! lives and dies with the process.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, RandomState};
use std::mem;
use std::time::{Duration, Instant};

/// About 32 tokens of English.
const BLOCK_BYTES: usize = 128;
/// A hash lives for one to two generations, as vendors' caches live for some minutes.
const GENERATION: Duration = Duration::from_secs(300);
const MOST_IN_GENERATION: usize = 200_000;

pub(super) struct PrefixMemory {
    hasher: RandomState,
    young: HashSet<u64>,
    old: HashSet<u64>,
    young_since: Instant,
}

impl PrefixMemory {
    pub fn new(now: Instant) -> Self {
        let (young, old) = Default::default();
        Self { hasher: RandomState::new(), young, old, young_since: now }
    }

    /// Remembers `prompt` too. Prompts match only within one `scope`.
    pub fn share_seen(&mut self, scope: impl Hash, prompt: &[u8], now: Instant) -> Option<f64> {
        let generations = (now - self.young_since).as_secs() / GENERATION.as_secs();
        (0..generations.min(2)).for_each(|_| self.forget_the_old());
        self.young_since += GENERATION * generations as u32;

        let mut chain = self.hasher.hash_one(scope);
        let (mut seen, mut is_unbroken) = (0, true);
        for block in prompt.chunks(BLOCK_BYTES) {
            if self.young.len() >= MOST_IN_GENERATION {
                self.forget_the_old();
            }
            // Each hash covers all that came before its block.
            chain = self.hasher.hash_one((chain, block));
            is_unbroken &= !self.young.insert(chain) || self.old.contains(&chain);
            seen += if is_unbroken { block.len() } else { 0 };
        }
        (!prompt.is_empty()).then(|| seen as f64 / prompt.len() as f64)
    }

    fn forget_the_old(&mut self) {
        self.old = mem::take(&mut self.young);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(letters: &str) -> Vec<u8> {
        letters.bytes().flat_map(|letter| [letter; BLOCK_BYTES]).collect()
    }

    #[test]
    fn only_an_unbroken_start_counts() {
        let now = Instant::now();
        let mut memory = PrefixMemory::new(now);
        assert_eq!(memory.share_seen("m", &blocks("abc"), now), Some(0.0));
        assert_eq!(memory.share_seen("m", &blocks("abcd"), now), Some(0.75));
        assert_eq!(memory.share_seen("m", &blocks("axcd"), now), Some(0.25));
        assert_eq!(memory.share_seen("m", &blocks("xbcd"), now), Some(0.0));
        assert_eq!(memory.share_seen("other", &blocks("abcd"), now), Some(0.0));
        assert_eq!(memory.share_seen("m", b"", now), None);
    }

    #[test]
    fn use_keeps_a_prefix_and_time_removes_it() {
        let start = Instant::now();
        let mut memory = PrefixMemory::new(start);
        let mut at = |step| memory.share_seen("m", &blocks("a"), start + GENERATION * step);
        assert_eq!([at(0), at(1), at(2), at(4)], [0.0, 1.0, 1.0, 0.0].map(Some));
    }

    #[test]
    fn memory_is_bounded() {
        let now = Instant::now();
        let mut memory = PrefixMemory::new(now);
        for scope in 0..=2 * MOST_IN_GENERATION {
            memory.share_seen(scope, b"a", now);
        }
        assert_eq!((memory.young.len(), memory.old.len()), (1, MOST_IN_GENERATION));
    }
}
