//! Answers a check's questions from the store's counts, so that no turn is held in memory.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use tokenglass_analysis::alerts::{LOOKBACK_MS, Traffic};
use tokenglass_analysis::budgets::{Census, Grade, Rubric, ScopedBudget, Tally};
use tokenglass_model::Timestamp;
use tokenglass_store::{Result, Selection, Store, StoreError};
use tokio::sync::Mutex;

use crate::budgets::{censuses_of, within};

/// The turns before one check. All budgets ask about much the same windows, so each is counted once.
pub(super) struct Recent<'a> {
    store: &'a dyn Store,
    budgets: &'a [ScopedBudget],
    now: Timestamp,
    /// By the start of the window, a census for each budget.
    counted: Mutex<BTreeMap<Timestamp, Arc<[Census]>>>,
}

pub(super) struct OfBudget<'a> {
    recent: &'a Recent<'a>,
    index: usize,
    rubric: Rubric,
}

impl<'a> Recent<'a> {
    pub fn new(store: &'a dyn Store, budgets: &'a [ScopedBudget], now: Timestamp) -> Self {
        Self { store, budgets, now, counted: Mutex::default() }
    }

    pub async fn traffic(&'a self) -> Result<Vec<(&'a ScopedBudget, OfBudget<'a>)>> {
        let whole = self.censuses(self.earliest()).await?;
        let of_budget = |(index, budget): (usize, &'a ScopedBudget)| {
            (budget, OfBudget { recent: self, index, rubric: whole[index].rubric(&budget.rule) })
        };
        Ok(self.budgets.iter().enumerate().map(of_budget).collect())
    }

    fn earliest(&self) -> Timestamp {
        self.now.plus_ms(-LOOKBACK_MS)
    }

    fn after(&self, time: Timestamp) -> Selection {
        let from = time.max(self.earliest()).plus_ms(1);
        Selection { from, to: self.now, ..Selection::everything() }
    }

    async fn censuses(&self, after: Timestamp) -> Result<Arc<[Census]>> {
        let window = self.after(after);
        Ok(match self.counted.lock().await.entry(window.from) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                new.insert(censuses_of(self.store, self.budgets, &window).await?.into()).clone()
            }
        })
    }
}

impl OfBudget<'_> {
    fn selection_after(&self, time: Timestamp) -> Selection {
        within(&self.recent.budgets[self.index].scope, &self.recent.after(time))
    }
}

impl Traffic for OfBudget<'_> {
    type Error = StoreError;

    async fn after(&self, time: Timestamp) -> Result<Tally> {
        Ok(self.recent.censuses(time).await?[self.index].tally(&self.rubric))
    }

    async fn clients(&self, time: Timestamp, wanted: fn(Grade) -> bool) -> Result<usize> {
        let (selection, any_of) = (self.selection_after(time), self.rubric.clauses(wanted));
        Ok(self.recent.store.clients(selection, any_of).await? as usize)
    }

    async fn nth_latest(&self, n: usize) -> Result<Option<Timestamp>> {
        let selection = self.selection_after(self.recent.earliest());
        self.recent.store.nth_latest(selection, self.rubric.clauses(|_| true), n as u32).await
    }
}
