//! The database's list of the files that count.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rusqlite::{Connection, params};

use super::file::Shelf;
use super::segment::{Rows, Segment};
use crate::Result;

/// The list as it was last committed.
#[derive(Default)]
pub struct Manifest(HashMap<u64, Segment>);

pub fn numbers(db: &Connection) -> Result<HashSet<u64>> {
    let mut query = db.prepare("SELECT number FROM files")?;
    let numbers = query.query_map([], |row| Ok(row.get::<_, i64>(0)? as u64))?;
    Ok(numbers.collect::<Result<_, _>>()?)
}

impl Manifest {
    pub fn read(db: &Connection, shelf: &Shelf) -> Result<Self> {
        let mut query = db.prepare("SELECT number, summary, superseded FROM files")?;
        let (mut rows, mut files) = (query.query([])?, HashMap::new());
        while let Some(row) = rows.next()? {
            let number = row.get::<_, i64>(0)? as u64;
            let summary = serde_json::from_str(row.get_ref(1)?.as_str()?)?;
            let superseded = row.get_ref(2)?.as_blob()?.as_chunks().0.iter().copied().collect();
            let file = shelf.file(number);
            file.set_listed(true);
            let segment = Segment::new(number, Rows::InFile(Arc::new(file)), summary);
            files.insert(number, Segment { superseded: Arc::new(superseded), ..segment });
        }
        Ok(Self(files))
    }

    pub fn files(&self) -> Vec<Segment> {
        self.0.values().cloned().collect()
    }

    /// Makes the table list `files`. Once that is committed, [`Self::adopt`] must follow.
    pub fn write(&self, db: &Connection, files: &[Segment]) -> Result<()> {
        let mut gone: HashSet<u64> = self.0.keys().copied().collect();
        for file in files {
            gone.remove(&file.number);
            let listed = self.0.get(&file.number);
            if listed.is_none_or(|listed| listed.superseded != file.superseded) {
                let superseded: Vec<u8> = file.superseded.iter().flatten().copied().collect();
                let summary = serde_json::to_string(&*file.summary)?;
                db.prepare_cached("REPLACE INTO files VALUES (?, ?, ?)")?.execute(params![
                    file.number as i64,
                    summary,
                    superseded
                ])?;
            }
        }
        for number in gone {
            db.prepare_cached("DELETE FROM files WHERE number = ?")?.execute([number as i64])?;
        }
        Ok(())
    }

    pub fn adopt(&mut self, files: Vec<Segment>) {
        self.0.values().filter_map(Segment::file).for_each(|file| file.set_listed(false));
        files.iter().filter_map(Segment::file).for_each(|file| file.set_listed(true));
        self.0 = files.into_iter().map(|file| (file.number, file)).collect();
    }
}
