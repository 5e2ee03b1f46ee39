//! How long data is kept. The store remembers the period, so that no config shortens it by accident.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokenglass_model::{DAY_MS, Timestamp};
use tokenglass_store::{Document, Store, StoreError};
use tokio::task::JoinHandle;

use crate::{Collector, now};

const DEFAULT_DAYS: u32 = 90;
const MOST_DAYS: u32 = 36_500;
const BETWEEN_RUNS: Duration = Duration::from_secs(3600);
const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(2);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RetentionConfig {
    days: Option<Days>,
    /// It names the period that is given up, so that one left in a config confirms no other.
    shorten_from: Option<Days>,
}

impl RetentionConfig {
    fn days(&self) -> u32 {
        self.days.map_or(DEFAULT_DAYS, |Days(days)| days)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "i64")]
struct Days(u32);

impl TryFrom<i64> for Days {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let days = u32::try_from(number).ok().filter(|days| (1..=MOST_DAYS).contains(days));
        days.map(Self).ok_or_else(|| format!("expected a number of days from 1 to {MOST_DAYS}"))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Retention {
    /// Absent for data from before there was retention, whose owner expects it to stay.
    pub days: Option<u32>,
}

#[derive(Debug, thiserror::Error)]
pub enum RetentionError {
    #[error(
        "this data is kept {kept}. With days = {days}, older data would be deleted for good; if you \
         mean that, add shorten_from = {from} under [retention]"
    )]
    Unconfirmed { kept: Retention, days: u32, from: u32 },
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Retention {
    async fn recorded(store: &dyn Store) -> Result<Option<Self>, StoreError> {
        let body = store.document(Document::Retention).await?;
        Ok(body.map(|body| serde_json::from_str(&body)).transpose()?)
    }

    /// Collectors that share a store go by its record, so the last one to start decides for all.
    pub(crate) async fn in_force(store: &dyn Store) -> Result<Self, StoreError> {
        Ok(Self::recorded(store).await?.unwrap_or_default())
    }

    /// Whole days go at once, so each turn is kept for at least `days`.
    pub(crate) fn cutoff(self, now: Timestamp) -> Option<Timestamp> {
        Some(now.plus_ms(-i64::from(self.days?) * DAY_MS).day())
    }
}

impl fmt::Display for Retention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.days {
            None => f.write_str("without limit, as it predates the setting days under [retention]"),
            Some(1) => f.write_str("for 1 day"),
            Some(days) => write!(f, "for {days} days"),
        }
    }
}

impl Collector {
    /// Records the config's retention, and returns the one in force. It comes before any append.
    pub async fn settle_retention(&self) -> Result<Retention, RetentionError> {
        self.settle(Retention::default()).await
    }

    /// A store that has data and no record counts as having kept it for `unrecorded`.
    async fn settle(&self, unrecorded: Retention) -> Result<Retention, RetentionError> {
        let (store, config) = (&*self.store, &self.config.retention);
        let days = config.days();
        let recorded = Retention::recorded(store).await?;
        let kept = recorded.unwrap_or(unrecorded);
        let is_shorter = kept.days.is_none_or(|kept| days < kept);
        let has_data = !store.overview().await?.sources.is_empty();
        if is_shorter && config.days.is_none() && (has_data || recorded.is_some()) {
            return Ok(kept);
        }
        let from = kept.days.unwrap_or(MOST_DAYS);
        if days < from && has_data && config.shorten_from != Some(Days(from)) {
            return Err(RetentionError::Unconfirmed { kept, days, from });
        }
        let wanted = Retention { days: Some(days) };
        if recorded != Some(wanted) {
            let body = serde_json::to_string(&wanted).map_err(StoreError::from)?;
            store.save_document(Document::Retention, body).await?;
        }
        Ok(wanted)
    }

    /// A remote store never predates retention, so turns that reach it first change nothing.
    async fn settle_once_reachable(&self) {
        let wanted = Retention { days: Some(self.config.retention.days()) };
        loop {
            tokio::time::sleep(BETWEEN_ATTEMPTS).await;
            match self.settle(wanted).await {
                Ok(_) => return,
                Err(RetentionError::Store(_)) => {}
                Err(unconfirmed) => return tracing::error!("{unconfirmed}"),
            }
        }
    }

    /// Removes what is past retention at `now`.
    pub async fn expire(&self, now: Timestamp) -> Result<(), StoreError> {
        match Retention::in_force(&*self.store).await?.cutoff(now) {
            Some(cutoff) => self.store.expire(cutoff).await,
            None => Ok(()),
        }
    }

    /// Settles the retention, and starts the job that expires data at once and then hourly. The
    /// retention is unknown while the store cannot be reached.
    pub async fn start_expiring(
        self: Arc<Self>,
    ) -> Result<(Option<Retention>, JoinHandle<()>), RetentionError> {
        let retention = match self.settle_retention().await {
            Err(RetentionError::Store(StoreError::Unreachable(_))) => None,
            settled => Some(settled?),
        };
        let job = tokio::spawn(async move {
            if retention.is_none() {
                self.settle_once_reachable().await;
            }
            loop {
                if let Err(error) = self.expire(now()).await {
                    tracing::error!("old data stays for another hour: {error}");
                }
                tokio::time::sleep(BETWEEN_RUNS).await;
            }
        });
        Ok((retention, job))
    }
}
