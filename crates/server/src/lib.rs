//! The collector: its routes, who may use them, and the listeners that serve them.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod access;
mod api;
mod assets;
mod beacons;
mod body;
mod config;
mod counters;
mod diagnosis;
mod error;
mod label_cap;
mod listen;
mod operations;
mod routes;
mod traces;

use std::sync::Arc;
use std::time::SystemTime;

use tokenglass_model::Timestamp;
use tokenglass_store::Store;
use tokio::sync::Semaphore;

pub use access::{only_for_readers, only_for_this_machine};
pub use assets::{Assets, page_or_file};
pub use config::{Config, ConfigError};
pub use diagnosis::leading_finding;
pub use listen::serve;
pub use routes::router;

/// What all routes share.
pub struct Collector {
    store: Arc<dyn Store>,
    config: Config,
    assets: Assets,
    is_demo: bool,
    counters: counters::Counters,
    rate_limit: beacons::RateLimit,
    label_cap: label_cap::LabelCap,
    decoding: Arc<Semaphore>,
}

impl Collector {
    pub fn new(store: Arc<dyn Store>, config: Config, assets: Assets) -> Self {
        Self {
            store,
            assets,
            is_demo: false,
            counters: counters::Counters::default(),
            rate_limit: beacons::RateLimit::new(config.beacons.turns_per_second),
            label_cap: label_cap::LabelCap::default(),
            decoding: Arc::new(Semaphore::new(traces::DECODING_AT_ONCE)),
            config,
        }
    }

    /// For the demo's agent, which calls this collector from the same process.
    pub fn tokens_to_read_and_ingest(&self) -> [Option<&str>; 2] {
        [access::Scope::Read, access::Scope::Ingest]
            .map(|scope| self.config.access.first_for(scope))
    }

    /// Tells the dashboard that the demo's chat page is served beside it.
    pub fn with_demo(self) -> Self {
        Self { is_demo: true, ..self }
    }
}

type Shared = axum::extract::State<Arc<Collector>>;

fn now() -> Timestamp {
    SystemTime::now().into()
}

/// Runs long arithmetic where it holds up no other request.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.expect("the work neither panics nor is cancelled")
}
