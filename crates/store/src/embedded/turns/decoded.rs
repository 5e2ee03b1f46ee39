//! Keeps columns that were just read. A page's panels ask for much the same ones at the same moment,
//! and decoding them is about half of a query's work.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arrow_array::{Array, ArrayRef};
use parking_lot::Mutex;

const MOST_BYTES: usize = 256 << 20;
const KEPT_UNUSED: Duration = Duration::from_secs(20);

/// One array for each batch of a file.
pub type Column = Arc<[ArrayRef]>;

struct Kept {
    column: Column,
    bytes: usize,
    used_at: Instant,
}

/// By a file's number, and a column's name.
#[derive(Default)]
pub struct Decoded(Mutex<HashMap<(u64, String), Kept>>);

impl Decoded {
    pub fn get(&self, file: u64, name: &str) -> Option<Column> {
        let mut all = self.0.lock();
        let kept = all.get_mut(&(file, name.to_owned()))?;
        kept.used_at = Instant::now();
        Some(kept.column.clone())
    }

    /// When it is full, it keeps what it has. A page that needs more would otherwise push out each
    /// column just before it is asked for again.
    pub fn offer(&self, file: u64, name: &str, column: Column) {
        let bytes = column.iter().map(|array| array.get_buffer_memory_size()).sum();
        let mut all = self.0.lock();
        if all.values().map(|kept| kept.bytes).sum::<usize>() + bytes <= MOST_BYTES {
            all.insert((file, name.to_owned()), Kept { column, bytes, used_at: Instant::now() });
        }
    }

    pub fn drop_file(&self, file: u64) {
        self.0.lock().retain(|(own, _), _| *own != file);
    }

    pub fn drop_unused(&self) {
        self.0.lock().retain(|_, kept| kept.used_at.elapsed() < KEPT_UNUSED);
    }
}
