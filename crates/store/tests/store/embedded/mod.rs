//! What the embedded store does with its folder.

mod checkpoints;
mod folder;
mod upkeep;

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempDir;
use tokenglass_model::{Clock, Evidence, Span, SpanId, Stage, TraceId, assemble};
use tokenglass_store::{Embedded, Store};

use crate::support::all_turns;

async fn opened_with(evidence: Vec<Evidence>) -> (TempDir, Embedded) {
    let folder = TempDir::new().unwrap();
    let store = Embedded::open(folder.path()).unwrap();
    store.append(evidence).await.unwrap();
    (folder, store)
}

fn span(trace: u128, id: u64, stage: Stage) -> Span {
    let (trace, id) = (TraceId::new(trace).unwrap(), SpanId::new(id).unwrap());
    Span { stage, ..Span::new(trace, id, Clock(0), 5_000_000_000, 900.0) }
}

fn database(folder: impl AsRef<Path>) -> Connection {
    Connection::open(folder.as_ref().join("tokenglass.db")).unwrap()
}

fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).collect()
}

fn parquet_files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    files_in(folder.as_ref().join("turns"))
}

/// The rows that another program would find.
fn parquet_rows(folder: impl AsRef<Path>) -> i64 {
    let rows = |path| {
        let reader = parquet::file::metadata::ParquetMetaDataReader::new();
        reader.parse_and_finish(&fs::File::open(path).unwrap()).unwrap().file_metadata().num_rows()
    };
    parquet_files(folder).into_iter().map(rows).sum()
}

fn copy_files(from: impl AsRef<Path>, to: impl AsRef<Path>) {
    fs::create_dir_all(&to).unwrap();
    for path in files_in(from) {
        fs::copy(&path, to.as_ref().join(path.file_name().unwrap())).unwrap();
    }
}

/// The folder of an open store, as a crash would leave it.
fn after_crash(folder: &TempDir) -> TempDir {
    let copy = TempDir::new().unwrap();
    copy_files(folder, &copy);
    copy_files(folder.path().join("turns"), copy.path().join("turns"));
    copy
}

async fn assert_holds(store: &dyn Store, evidence: &[Evidence]) {
    let expected = assemble(evidence);
    let mut turns = all_turns(store).await;
    turns.sort_by_key(|turn| turn.id);
    assert_eq!(turns, Vec::from_iter(expected.iter().map(|detail| detail.turn.clone())));
    for detail in expected.into_iter().take(20) {
        assert_eq!(store.turn(detail.turn.id).await.unwrap(), Some(detail));
    }
}
