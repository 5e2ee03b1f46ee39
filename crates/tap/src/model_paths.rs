//! Which paths take model calls. A call that fails has only its path to show what it was.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use parking_lot::Mutex;

const VENDORS: [&str; 12] = [
    "/completions",
    "/responses",
    "/v1/messages",
    ":generateContent",
    ":streamGenerateContent",
    ":streamRawPredict",
    "/v1beta/interactions",
    "/api/chat",
    "/api/generate",
    "/chat-messages",
    "/completion-messages",
    "/workflows/run",
];
const MOST_LEARNED: usize = 4096;

/// A path's hash, as a path can hold a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PathId(u64);

pub(crate) struct ModelPaths {
    configured: Vec<String>,
    learned: Mutex<HashSet<PathId>>,
    hasher: RandomState,
}

impl ModelPaths {
    pub fn new(configured: Vec<String>) -> Self {
        Self { configured, learned: Mutex::default(), hasher: RandomState::new() }
    }

    pub fn id(&self, path: &str) -> PathId {
        PathId(self.hasher.hash_one(path))
    }

    pub fn holds(&self, path: &str) -> bool {
        let mut endings = self.configured.iter().map(String::as_str).chain(VENDORS);
        endings.any(|ending| path.trim_end_matches('/').ends_with(ending.trim_end_matches('/')))
            || self.learned.lock().contains(&self.id(path))
    }

    /// The path has streamed a model's reply.
    pub fn learn(&self, path: PathId) {
        let mut learned = self.learned.lock();
        // Paths that hold ids never repeat, and those that do are soon learned again.
        if learned.len() == MOST_LEARNED {
            learned.clear();
        }
        learned.insert(path);
    }
}

/// Gemini names the model in the path, as in `/v1/models/gemini:generateContent`.
pub(crate) fn model_in(path: &str) -> Option<&str> {
    Some(path.rsplit_once("/models/")?.1.split_once(':')?.0)
}
