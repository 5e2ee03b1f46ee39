//! Finds the turns that budgets are about.

mod entry;

use std::collections::BTreeMap;

use tokenglass_analysis::budgets::{DIMENSIONS_READ, Scope, ScopedBudget};
use tokenglass_model::{Dimension, Metric, Turn};
use tokenglass_store::{Selection, Store, StoreError};

pub(crate) use entry::{BudgetEntry, as_toml, resolve};

/// The filters of both. A budget's own source wins, and without any it is real users.
pub(crate) fn narrowed(scope: &Scope, asked: &Scope) -> Scope {
    let mut filters = asked.clone();
    for (dimension, own) in scope {
        let also = asked.get(dimension).filter(|_| *dimension != Dimension::Source);
        let both = own.iter().filter(|label| also.is_none_or(|also| also.contains(label)));
        filters.insert(dimension.clone(), both.cloned().collect());
    }
    filters.entry(Dimension::Source).or_insert_with(|| vec!["user".into()]);
    filters
}

/// Turns with all that grading them on `metrics` reads.
pub(crate) async fn gradable(
    store: &dyn Store,
    selection: Selection,
    metrics: impl IntoIterator<Item = Metric>,
) -> Result<Vec<Turn>, StoreError> {
    let mut metrics: Vec<Metric> = metrics.into_iter().chain([Metric::Waited]).collect();
    metrics.sort_unstable();
    metrics.dedup();
    store.rows(selection, metrics, DIMENSIONS_READ.into()).await
}

/// The turns of each scope of `budgets`. Budgets of one scope share a scan.
pub(crate) async fn turns_by_scope(
    store: &dyn Store,
    budgets: &[ScopedBudget],
    asked: &Selection,
) -> Result<BTreeMap<Scope, Vec<Turn>>, StoreError> {
    let mut metrics: BTreeMap<&Scope, Vec<Metric>> = BTreeMap::new();
    for budget in budgets {
        metrics.entry(&budget.scope).or_default().push(budget.rule.metric);
    }
    let mut turns = BTreeMap::new();
    for (scope, metrics) in metrics {
        let selection = Selection { filters: narrowed(scope, &asked.filters), ..asked.clone() };
        turns.insert(scope.clone(), gradable(store, selection, metrics).await?);
    }
    Ok(turns)
}
