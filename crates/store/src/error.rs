//! What can go wrong in a store.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store has more writes waiting than it can take")]
    Overloaded,
    #[error("the store is closed")]
    Closed,
    #[error("the data folder {} is in use by another tokenglass; stop it, or choose another with --data", .0.display())]
    InUse(PathBuf),
    #[error(
        "the data has format {found}, and this tokenglass knows up to {known}; upgrade tokenglass"
    )]
    NewerFormat { found: usize, known: usize },
    #[error("cannot use the data folder {}: {cause}", .path.display())]
    Folder { path: PathBuf, cause: std::io::Error },
    /// It may work again without anyone's help, so senders should try again.
    #[error("the store cannot be reached: {0}")]
    Unreachable(String),
    #[error("the database failed: {0}")]
    Database(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error.to_string())
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Database(format!("a stored row is damaged: {error}"))
    }
}
