//! The collector: its routes, who may use them, and the listeners that serve them.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod access;
mod alerts;
mod api;
mod assets;
mod beacons;
mod body;
mod budgets;
mod config;
mod counters;
mod diagnosis;
mod error;
mod histograms;
mod import;
mod label_cap;
mod listen;
mod operations;
mod remedies;
mod retention;
mod routes;
mod traces;

use std::sync::Arc;
use std::time::SystemTime;

use tokenglass_analysis::budgets::{PRESETS, Preset};
use tokenglass_model::Timestamp;
use tokenglass_store::{Store, StoreError};
use tokio::sync::Semaphore;

pub use access::{only_for_readers, only_for_this_machine};
pub use alerts::Watcher;
pub use assets::{Assets, page_or_file};
pub use config::{Config, ConfigError};
pub use diagnosis::leading_finding;
pub use import::{Imported, LineFault};
pub use listen::serve;
pub use retention::{Retention, RetentionError};
pub use routes::router;

/// What all routes share.
pub struct Collector {
    store: Arc<dyn Store>,
    config: Config,
    assets: Assets,
    is_demo: bool,
    /// Whether alerts come from the simulated history, and not from turns as they arrive.
    replays_alerts: bool,
    counters: counters::Counters,
    histograms: histograms::Histograms,
    rate_limit: beacons::RateLimit,
    label_cap: label_cap::LabelCap,
    beacon_bodies: body::Bodies,
    export_bodies: body::Bodies,
    import_bodies: body::Bodies,
    decoding: Arc<Semaphore>,
}

impl Collector {
    pub fn new(store: Arc<dyn Store>, config: Config, assets: Assets) -> Self {
        Self {
            store,
            assets,
            is_demo: false,
            replays_alerts: false,
            counters: counters::Counters::default(),
            histograms: histograms::Histograms::default(),
            rate_limit: beacons::RateLimit::new(config.beacons.turns_per_second),
            label_cap: label_cap::LabelCap::default(),
            beacon_bodies: beacons::bodies(),
            export_bodies: traces::bodies(),
            import_bodies: import::bodies(),
            decoding: Arc::new(Semaphore::new(traces::DECODING_AT_ONCE)),
            config,
        }
    }

    /// For the demo's agent, which calls this collector from the same process.
    pub fn tokens_to_read_and_ingest(&self) -> [Option<&str>; 2] {
        [access::Scope::Read, access::Scope::Ingest]
            .map(|scope| self.config.access.first_for(scope))
    }

    /// Tells the dashboard that the demo's chat page is served beside it. Without budgets of its
    /// own, the demo takes the presets.
    pub fn with_demo(mut self) -> Self {
        let replays_alerts = self.config.budgets.is_empty();
        if replays_alerts {
            let presets = PRESETS.iter().filter(|preset| preset.name != "chat-fast");
            self.config.budgets = presets.flat_map(Preset::budgets).collect();
        }
        Self { is_demo: true, replays_alerts, ..self }
    }

    pub fn count_budgets(&self) -> usize {
        self.config.budgets.len()
    }

    /// Keeps the turns that are stored already out of `/metrics`, whose counts start from zero.
    pub async fn start_counting(&self) -> Result<(), StoreError> {
        self.histograms.skip_stored(&*self.store, now()).await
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
