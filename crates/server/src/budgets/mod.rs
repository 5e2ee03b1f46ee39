//! Counts the turns that budgets are about.

mod entry;

use std::collections::BTreeMap;

use tokenglass_analysis::Scale;
use tokenglass_analysis::budgets::{Attainment, Census, RANKED_OUTCOMES, Scope, ScopedBudget};
use tokenglass_model::Dimension;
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

/// One for each scale.
pub(crate) async fn censuses(
    store: &dyn Store,
    selection: Selection,
    scales: Vec<Scale>,
) -> Result<Vec<Census>, StoreError> {
    let query = Census::query(scales);
    Ok(Census::each_of(&query, &store.count(selection, query.clone()).await?))
}

/// One for each budget. Budgets of one scope share a scan.
pub(crate) async fn censuses_of(
    store: &dyn Store,
    budgets: &[ScopedBudget],
    asked: &Selection,
) -> Result<Vec<Census>, StoreError> {
    let mut by_scope: BTreeMap<&Scope, Vec<usize>> = BTreeMap::new();
    for (index, budget) in budgets.iter().enumerate() {
        by_scope.entry(&budget.scope).or_default().push(index);
    }
    let mut found = BTreeMap::new();
    for (scope, indexes) in by_scope {
        let scales = indexes.iter().map(|&index| budgets[index].rule.scale()).collect();
        found.extend(indexes.into_iter().zip(censuses(store, within(scope, asked), scales).await?));
    }
    Ok(found.into_values().collect())
}

pub(crate) fn within(scope: &Scope, asked: &Selection) -> Selection {
    Selection { filters: narrowed(scope, &asked.filters), ..asked.clone() }
}

pub(crate) async fn attainments(
    store: &dyn Store,
    budgets: &[ScopedBudget],
    asked: &Selection,
) -> Result<Vec<Attainment>, StoreError> {
    let ended_well = RANKED_OUTCOMES.map(|outcome| outcome.name().to_owned());
    let ended_well = Scope::from([(Dimension::Outcome, ended_well.into())]);
    let mut found = Vec::new();
    for (budget, census) in budgets.iter().zip(censuses_of(store, budgets, asked).await?) {
        let tally = census.tally(&census.rubric(&budget.rule));
        let ranking = budget.rule.ranking(tally.failed + tally.abandoned);
        let ranked = match tally.turns {
            0 => None,
            _ => {
                store.quantile(within(&ended_well, &within(&budget.scope, asked)), ranking).await?
            }
        };
        found.push(Attainment::of(&budget.rule, tally, ranked));
    }
    Ok(found)
}
