//! What the writer shares with readers.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, RwLock};
use rusqlite::Connection;

use super::evidence::directory::Directory;
use super::evidence::{Archive, Recent};
use super::turns::Turns;
use super::turns::file::Shelf;
use super::turns::segment::Segment;
use crate::{Result, StoreError};

pub struct Shared {
    pub database: PathBuf,
    pub directory: Directory,
    pub shelf: Arc<Shelf>,
    pub recent: RwLock<Recent>,
    pub turns: Mutex<Turns>,
    /// Whether memory agrees with the disk. It does not from a failed write until it is read again.
    pub is_sound: AtomicBool,
    /// Held until the last thread that could touch a file is done. The system releases it however
    /// the process ends.
    pub _folder_lock: File,
}

impl Shared {
    pub fn archive<'a>(&'a self, db: &'a Connection) -> Archive<'a> {
        Archive::new(db, self.directory, &self.recent)
    }

    pub fn snapshot(&self) -> Result<Arc<[Segment]>> {
        let mut turns = self.turns.lock();
        if !self.is_sound.load(Ordering::SeqCst) {
            return Err(StoreError::Unreachable("it is recovering from a failed write".into()));
        }
        turns.snapshot()
    }
}
