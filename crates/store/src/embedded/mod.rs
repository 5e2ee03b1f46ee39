//! The store that needs no server: SQLite in a data folder.

mod assembly;
mod evidence;
mod exchanges;
mod leftovers;
mod reads;
mod releases;
mod schema;
mod sql;
mod table;
mod trace_size;
mod writer;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use rusqlite::Connection;
use tokenglass_analysis::{Stats, Table};
use tokenglass_model::{Dimension, Evidence, Metric, Metrics, Timestamp, Turn, TurnDetail, TurnId};
use tokio::sync::Semaphore;

use crate::{
    Appended, Document, GroupBy, GroupKey, Overview, Release, Result, Selection, Store, StoreError,
    TableQuery, TurnListing, TurnPage,
};
use writer::Writer;

const READERS: usize = 4;

pub struct Embedded {
    database: PathBuf,
    writer: Writer,
    idle_readers: Arc<Mutex<Vec<Connection>>>,
    reader_permits: Arc<Semaphore>,
    /// The system releases the lock however the process ends.
    _folder_lock: File,
}

impl Embedded {
    /// Opens the store in `folder`, creating or upgrading it as needed.
    pub fn open(folder: &Path) -> Result<Self> {
        let folder_lock = lock(folder)?;
        let database = folder.join("tokenglass.db");
        Ok(Self {
            writer: Writer::start(schema::open_for_writing(&database)?),
            database,
            idle_readers: Arc::default(),
            reader_permits: Arc::new(Semaphore::new(READERS)),
            _folder_lock: folder_lock,
        })
    }

    /// Runs `query` on one snapshot of the database, off the async threads.
    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = self.reader_permits.clone().acquire_owned().await;
        let permit = permit.map_err(|_| StoreError::Closed)?;
        let (idle_readers, database) = (self.idle_readers.clone(), self.database.clone());
        tokio::task::spawn_blocking(move || {
            let _permit = permit;
            let idle = idle_readers.lock().pop();
            let mut connection = idle.map_or_else(|| schema::open_for_reading(&database), Ok)?;
            let answer = query(&*connection.transaction()?);
            idle_readers.lock().push(connection);
            answer
        })
        .await
        .map_err(|error| StoreError::Database(error.to_string()))?
    }
}

fn lock(folder: &Path) -> Result<File> {
    let unusable = |cause| StoreError::Folder { path: folder.to_owned(), cause };
    fs::create_dir_all(folder).map_err(unusable)?;
    let file = File::create(folder.join("lock")).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}

#[async_trait]
impl Store for Embedded {
    async fn append(&self, evidence: Vec<Evidence>) -> Result<Appended> {
        self.writer.append(evidence).await
    }

    async fn catch_up(&self) -> Result<()> {
        Ok(())
    }

    async fn export(&self, _: Timestamp, _: Timestamp) -> Result<crate::Export> {
        Err(StoreError::Database("the embedded store cannot export yet".into()))
    }

    async fn expire(&self, _: Timestamp) -> Result<()> {
        Err(StoreError::Database("the embedded store cannot expire yet".into()))
    }

    async fn forget(&self, _: String) -> Result<crate::Forgotten> {
        Err(StoreError::Database("the embedded store cannot forget yet".into()))
    }

    async fn aggregate(
        &self,
        selection: Selection,
        metric: Metric,
        by: GroupBy,
    ) -> Result<Vec<(GroupKey, Stats)>> {
        self.read(move |db| reads::aggregate(db, &selection, metric, &by)).await
    }

    async fn columns(
        &self,
        selection: Selection,
        metrics: Vec<Metric>,
    ) -> Result<Vec<(TurnId, Metrics)>> {
        self.read(move |db| reads::columns(db, &selection, &metrics)).await
    }

    async fn table(&self, selection: Selection, query: TableQuery) -> Result<Table> {
        self.read(move |db| table::read(db, &selection, &query)).await
    }

    async fn rows(
        &self,
        selection: Selection,
        metrics: Vec<Metric>,
        dimensions: Vec<Dimension>,
    ) -> Result<Vec<Turn>> {
        self.read(move |db| reads::rows(db, &selection, &metrics, &dimensions)).await
    }

    async fn turns(&self, selection: Selection, listing: TurnListing) -> Result<TurnPage> {
        self.read(move |db| reads::turns(db, &selection, &listing)).await
    }

    async fn turn(&self, id: TurnId) -> Result<Option<TurnDetail>> {
        self.read(move |db| assembly::detail(db, id)).await
    }

    async fn overview(&self) -> Result<Overview> {
        self.read(reads::overview).await
    }

    async fn tags(&self) -> Result<Vec<Dimension>> {
        self.read(reads::tags).await
    }

    async fn document(&self, which: Document) -> Result<Option<String>> {
        self.read(move |db| reads::document(db, which)).await
    }

    async fn save_document(&self, which: Document, body: String) -> Result<()> {
        self.writer.save(which, body).await
    }

    async fn sample(&self, selection: Selection, most: u32) -> Result<Vec<(TurnId, Metrics)>> {
        self.read(move |db| reads::sample(db, &selection, most)).await
    }

    async fn releases(&self, selection: Selection) -> Result<Vec<Release>> {
        self.read(move |db| releases::list(db, &selection)).await
    }

    async fn rebuild(&self) -> Result<u64> {
        self.writer.rebuild().await?;
        self.read(reads::count_turns).await
    }

    async fn close(&self) {
        // The last connection to close folds the write-ahead log in, and only a writer can.
        self.reader_permits.close();
        self.idle_readers.lock().clear();
        self.writer.close().await;
    }
}
