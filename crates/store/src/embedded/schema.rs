//! Opens the database and brings its schema up to date.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use crate::{Result, StoreError};

/// The format version is the number of migrations that have run. A released one is never edited.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql")];

pub(super) fn open_for_writing(path: &Path) -> Result<Connection> {
    let mut db = Connection::open(path)?;
    let found = db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if found > MIGRATIONS.len() {
        return Err(StoreError::NewerFormat { found, known: MIGRATIONS.len() });
    }

    db.pragma_update(None, "journal_mode", "WAL")?;
    // In WAL mode, anything less than FULL can lose a commit when the power fails.
    db.pragma_update(None, "synchronous", "FULL")?;
    // Writing uses more statements than the default of 16 would keep prepared.
    db.set_prepared_statement_cache_capacity(48);
    for (migration, version) in MIGRATIONS.iter().zip(1u32..).skip(found) {
        let transaction = db.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(db)
}

pub(super) fn open_for_reading(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path, flags)?)
}
