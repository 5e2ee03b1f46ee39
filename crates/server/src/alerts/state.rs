//! What alerting keeps in the store.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokenglass_analysis::alerts::Ledger;
use tokenglass_model::Timestamp;
use tokenglass_store::{Document, Store, StoreError};
use utoipa::ToSchema;

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct Mute {
    /// Null unless alerts are muted.
    pub muted_until: Option<Timestamp>,
}

impl Mute {
    pub async fn at(store: &dyn Store, now: Timestamp) -> Result<Self, StoreError> {
        let Self { muted_until } = load(store, Document::Mute).await?;
        Ok(Self { muted_until: muted_until.filter(|&end| end > now) })
    }

    pub async fn save(&self, store: &dyn Store) -> Result<(), StoreError> {
        store.save_document(Document::Mute, serde_json::to_string(self)?).await
    }
}

pub(super) async fn load_ledger(store: &dyn Store) -> Result<Ledger, StoreError> {
    load(store, Document::Alerts).await
}

pub(super) async fn save_ledger(store: &dyn Store, ledger: &Ledger) -> Result<(), StoreError> {
    store.save_document(Document::Alerts, serde_json::to_string(ledger)?).await
}

async fn load<T: DeserializeOwned + Default>(
    store: &dyn Store,
    which: Document,
) -> Result<T, StoreError> {
    let body = store.document(which).await?;
    Ok(body.map(|body| serde_json::from_str(&body)).transpose()?.unwrap_or_default())
}
