//! Asks the diagnosis why an incident began.

use std::cmp::Reverse;

use tokenglass_analysis::alerts::{Breach, Explanation, Incident, Symptom};
use tokenglass_analysis::budgets::Scope;
use tokenglass_model::Timestamp;
use tokenglass_store::{Selection, Store, StoreError};

use super::notice::LEAD_UP_MS;
use crate::budgets::narrowed;
use crate::diagnosis::leading_finding;

/// The first finding among the breaches, the most severe first. A silence has no turns to read,
/// and what makes turns slow does not explain their failing.
pub(super) async fn explain(
    store: &dyn Store,
    incident: &Incident,
    now: Timestamp,
) -> Result<Option<Explanation>, StoreError> {
    let mut breaches: Vec<&Breach> = incident.breaches.iter().collect();
    breaches.retain(|breach| matches!(breach.symptom, Symptom::Burning { misses, failed, .. } if 2 * failed <= misses));
    breaches.sort_by_key(|breach| Reverse(breach.severity));
    for Breach { scope, metric, .. } in breaches {
        let filters = narrowed(scope, &Scope::new());
        let selection =
            Selection { from: now.plus_ms(-LEAD_UP_MS), to: now, filters, having: Vec::new() };
        if let Some(finding) = leading_finding(store, selection, *metric).await? {
            return Ok(Some(Explanation::of(finding, *metric)));
        }
    }
    Ok(None)
}
