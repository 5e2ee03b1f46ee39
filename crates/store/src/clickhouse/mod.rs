//! The store that many collectors can share: ClickHouse, over its HTTP interface.
//!
//! An append inserts evidence, its outline and a note of work, and is then acknowledged. The
//! sweeper turns noted work into versioned rows of turns. docs/clickhouse.md describes the tables.

mod address;
mod aggregates;
mod bands;
mod counts;
mod engine;
mod erasure;
mod evidence;
mod exchanges;
mod limits;
mod listings;
mod outline;
mod plan;
mod remake;
mod schema;
mod sightings;
mod sql;
mod state;
mod sweeper;
mod turns;
mod upkeep;
mod work;
mod writer;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use tokenglass_analysis::{Breakdown, Clause, CountQuery, Counted, Ranking, Stats, Table};
use tokenglass_model::{Dimension, Evidence, Metric, Metrics, Timestamp, Turn, TurnDetail, TurnId};
use tokio::sync::mpsc;
use tokio::task::AbortHandle;

use crate::{
    Appended, Document, Export, Forgotten, GroupBy, GroupKey, Groups, Overview, Release, Result,
    Selection, Store, StoreError, TableQuery, TurnListing, TurnPage,
};
pub use address::{Address, BadAddress};
use engine::{BRIEFLY, Engine, FOR_A_QUERY, FOR_UPKEEP};
use evidence::Pages;
use sweeper::Sweeper;
use work::Whose;
use writer::Writer;

/// The least time from one to the next. More makes fewer and larger parts.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    pub inserts: Duration,
    /// Without it, only [`Store::catch_up`] and [`Store::close`] assemble.
    pub sweeps: Option<Duration>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { inserts: Duration::from_millis(200), sweeps: Some(Duration::from_millis(500)) }
    }
}

pub struct ClickHouse {
    engine: Arc<Engine>,
    writer: Writer,
    sweeper: Arc<Sweeper>,
    sweeping: Option<AbortHandle>,
    is_closed: AtomicBool,
}

impl ClickHouse {
    /// Succeeds while the server is down. The first use that reaches it creates or upgrades the
    /// schema.
    pub fn open(address: Address, pace: Pace) -> Result<Self> {
        let engine = Arc::new(Engine::new(address)?);
        let sweeper = Arc::new(Sweeper::new(engine.clone()));
        let sweeping = pace.sweeps.map(|it| tokio::spawn(sweeper.clone().run(it)).abort_handle());
        let writer = Writer::start(engine.clone(), sweeper.clone(), pace.inserts);
        Ok(Self { engine, writer, sweeper, sweeping, is_closed: false.into() })
    }

    /// The statements that make the tables at `address`.
    pub fn schema(address: &Address) -> Vec<String> {
        schema::statements(address)
    }

    async fn within<T>(
        &self,
        patience: Duration,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        self.check_open()?;
        self.engine.within(patience, work).await
    }

    async fn read<T>(&self, query: impl Future<Output = Result<T>>) -> Result<T> {
        self.within(FOR_A_QUERY, query).await
    }

    fn check_open(&self) -> Result<()> {
        if self.is_closed.load(Ordering::Relaxed) { Err(StoreError::Closed) } else { Ok(()) }
    }
}

impl Drop for ClickHouse {
    fn drop(&mut self) {
        self.sweeping.iter().for_each(AbortHandle::abort);
    }
}

#[async_trait]
impl Store for ClickHouse {
    async fn append(&self, evidence: Vec<Evidence>) -> Result<Appended> {
        if self.sweeper.is_far_behind() {
            return Err(StoreError::Overloaded);
        }
        self.writer.append(evidence).await
    }

    async fn catch_up(&self) -> Result<()> {
        self.check_open()?;
        self.sweeper.sweep(Whose::Anyones).await
    }

    async fn export(&self, from: Timestamp, to: Timestamp) -> Result<Export> {
        let mut pages = self.read(Pages::of(&self.engine, from, to)).await?;
        let (about_pieces, engine) = (pages.about_pieces, self.engine.clone());
        let (sender, lines) = mpsc::channel(2);
        tokio::spawn(async move {
            while let Some(page) = engine.within(FOR_A_QUERY, pages.next(&engine)).await.transpose()
            {
                let has_failed = page.is_err();
                if sender.send(page.map(evidence::lines)).await.is_err() || has_failed {
                    break;
                }
            }
        });
        Ok(Export { about_pieces, lines })
    }

    async fn expire(&self, cutoff: Timestamp) -> Result<()> {
        self.within(BRIEFLY, state::save_cutoff(&self.engine, cutoff)).await?;
        if self.within(BRIEFLY, upkeep::has_any_before(&self.engine, cutoff)).await? {
            self.within(FOR_UPKEEP, upkeep::expire(&self.engine, cutoff)).await?;
        }
        Ok(())
    }

    async fn forget(&self, user: String) -> Result<Forgotten> {
        self.catch_up().await?;
        // It goes on where its caller has gone away.
        let engine = self.engine.clone();
        let deletion =
            async move { engine.within(FOR_UPKEEP, erasure::forget(&engine, user)).await };
        tokio::spawn(deletion).await.map_err(|error| StoreError::Database(error.to_string()))?
    }

    async fn aggregate(
        &self,
        selection: Selection,
        metric: Metric,
        by: GroupBy,
    ) -> Result<Vec<(GroupKey, Stats)>> {
        self.read(aggregates::aggregate(&self.engine, &selection, metric, &by)).await
    }

    async fn largest_groups(
        &self,
        selection: Selection,
        metric: Metric,
        by: Dimension,
        most: usize,
    ) -> Result<Groups> {
        self.read(aggregates::largest_groups(&self.engine, &selection, metric, by, most)).await
    }

    async fn count(&self, selection: Selection, query: CountQuery) -> Result<Vec<Counted>> {
        self.read(counts::count(&self.engine, &selection, &query)).await
    }

    async fn quantile(&self, selection: Selection, ranking: Ranking) -> Result<Option<f64>> {
        self.read(aggregates::quantile(&self.engine, selection, ranking)).await
    }

    async fn breakdown(&self, selection: Selection, total: Metric) -> Result<Breakdown> {
        self.read(bands::breakdown(&self.engine, selection, total)).await
    }

    async fn clients(&self, selection: Selection, any_of: Vec<Clause>) -> Result<u64> {
        self.read(counts::clients(&self.engine, &selection, &any_of)).await
    }

    async fn nth_latest(
        &self,
        selection: Selection,
        any_of: Vec<Clause>,
        n: u32,
    ) -> Result<Option<Timestamp>> {
        self.read(counts::nth_latest(&self.engine, &selection, &any_of, n)).await
    }

    async fn table(&self, selection: Selection, query: TableQuery) -> Result<Table> {
        self.read(listings::table(&self.engine, &selection, &query)).await
    }

    async fn rows(
        &self,
        selection: Selection,
        metrics: Vec<Metric>,
        dimensions: Vec<Dimension>,
    ) -> Result<Vec<Turn>> {
        self.read(listings::rows(&self.engine, &selection, &metrics, &dimensions)).await
    }

    async fn turns(&self, selection: Selection, listing: TurnListing) -> Result<TurnPage> {
        self.read(listings::page(&self.engine, &selection, &listing)).await
    }

    async fn turn(&self, id: TurnId) -> Result<Option<TurnDetail>> {
        self.read(remake::detail(&self.engine, id)).await
    }

    async fn overview(&self) -> Result<Overview> {
        self.within(BRIEFLY, sightings::overview(&self.engine)).await
    }

    async fn tags(&self) -> Result<Vec<Dimension>> {
        self.within(BRIEFLY, sightings::tags(&self.engine)).await
    }

    async fn document(&self, which: Document) -> Result<Option<String>> {
        self.within(BRIEFLY, state::document(&self.engine, which.name())).await
    }

    async fn save_document(&self, which: Document, body: String) -> Result<()> {
        self.within(BRIEFLY, state::save_document(&self.engine, which.name(), body)).await
    }

    async fn sample(&self, selection: Selection, most: u32) -> Result<Vec<(TurnId, Metrics)>> {
        self.read(listings::sample(&self.engine, &selection, most)).await
    }

    async fn releases(&self, selection: Selection) -> Result<Vec<Release>> {
        self.read(sightings::releases(&self.engine, selection)).await
    }

    async fn rebuild(&self) -> Result<u64> {
        self.catch_up().await?;
        self.within(FOR_UPKEEP, upkeep::rebuild(&self.engine)).await
    }

    async fn close(&self) {
        self.writer.close().await;
        self.sweeping.iter().for_each(AbortHandle::abort);
        if !self.is_closed.swap(true, Ordering::Relaxed) {
            // What is left is noted, and the next collector to look assembles it.
            let _ = tokio::time::timeout(BRIEFLY, self.sweeper.sweep(Whose::OwnOrAbandoned)).await;
        }
    }
}
