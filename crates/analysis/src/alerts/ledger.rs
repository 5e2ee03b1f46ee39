//! All that alerting remembers, and the check that moves it on.

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use tokenglass_model::{Timestamp, Turn};

use super::signal::Signal;
use super::traffic::AtHand;
use super::{Breach, Incident, Policy, Symptom, Traffic};
use crate::budgets::ScopedBudget;

/// Incidents that are over, and have nothing left to deliver.
const MOST_PAST_INCIDENTS: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Oldest first.
    pub incidents: Vec<Incident>,
    pub checked_at: Option<Timestamp>,
    opened: u64,
}

impl Ledger {
    /// As [`Self::check`], for turns in memory: each budget with those of its scope, oldest first.
    pub fn check_turns(
        &mut self,
        budgets: &[(&ScopedBudget, &[Turn])],
        policy: &Policy,
        is_muted: bool,
        now: Timestamp,
    ) {
        let budgets: Vec<_> =
            budgets.iter().map(|&(it, turns)| (it, AtHand::new(&it.rule, turns, now))).collect();
        let checked = self.check(&budgets, policy, is_muted, now).now_or_never();
        let Ok(()) = checked.expect("nothing in memory is waited for");
    }

    /// After an error the check is half made, and the ledger is not to be kept.
    pub async fn check<T: Traffic>(
        &mut self,
        budgets: &[(&ScopedBudget, T)],
        policy: &Policy,
        is_muted: bool,
        now: Timestamp,
    ) -> Result<(), T::Error> {
        self.retire_all_but(budgets, now);
        let mut fresh = Vec::new();
        let mut recovered = Vec::new();
        for &(budget, ref traffic) in budgets {
            let signal = Signal { traffic, allowance: budget.rule.allowance(), policy, now };
            let mut symptom = signal.burning().await?;
            if symptom.is_none() && budget.alert_on_silence {
                symptom = signal.silent().await?;
            }
            match (self.open_breach(budget), symptom) {
                (None, Some(symptom)) => fresh.push((budget, symptom)),
                (Some(breach), Some(symptom))
                    if breach.symptom.is_silence() && !symptom.is_silence() =>
                {
                    breach.ended_at = Some(now);
                    fresh.push((budget, symptom));
                }
                (Some(breach), Some(_)) => breach.last_seen_at = now,
                (Some(breach), None) if has_recovered(breach, &signal).await? => {
                    recovered.push(budget)
                }
                _ => {}
            }
        }
        // Breaches begin before others end, so trouble that moves to another stage is one incident.
        for (budget, symptom) in fresh {
            self.begin(budget, symptom, now);
        }
        for budget in recovered {
            if let Some(breach) = self.open_breach(budget) {
                breach.ended_at = Some(now);
            }
        }
        for incident in self.incidents.iter_mut().filter(|incident| incident.is_open()) {
            incident.settle(is_muted, now);
        }
        self.forget_the_oldest();
        self.checked_at = Some(now);
        Ok(())
    }

    fn retire_all_but<T>(&mut self, budgets: &[(&ScopedBudget, T)], now: Timestamp) {
        for Incident { receiver, breaches, .. } in &mut self.incidents {
            for breach in breaches.iter_mut().filter(|breach| breach.ended_at.is_none()) {
                if !budgets.iter().any(|(it, _)| it.receiver == *receiver && breach.is_of(it)) {
                    (breach.ended_at, breach.retired) = (Some(now), true);
                }
            }
        }
    }

    fn open_breach(&mut self, budget: &ScopedBudget) -> Option<&mut Breach> {
        (self.incidents.iter_mut())
            .filter(|incident| incident.receiver == budget.receiver)
            .flat_map(|incident| &mut incident.breaches)
            .find(|breach| breach.ended_at.is_none() && breach.is_of(budget))
    }

    fn begin(&mut self, budget: &ScopedBudget, symptom: Symptom, now: Timestamp) {
        if let Some(incident) = self.incidents.iter_mut().find(|it| it.takes(budget, &symptom, now))
        {
            return incident.add(budget, symptom, now);
        }
        self.opened += 1;
        self.incidents.push(Incident {
            // The time keeps ids apart where the data folder is started afresh.
            id: format!("{}-{}", now.0 / 1000, self.opened),
            opened_at: now,
            resolved_at: None,
            severity: budget.severity,
            receiver: budget.receiver.clone(),
            breaches: vec![Breach::new(budget, symptom, now)],
            finding: None,
            messages: Vec::new(),
        });
    }

    fn forget_the_oldest(&mut self) {
        let is_past =
            |incident: &Incident| !incident.is_open() && incident.next_message().is_none();
        let mut past = self.incidents.iter().filter(|incident| is_past(incident)).count();
        self.incidents.retain(|incident| {
            let is_surplus = past > MOST_PAST_INCIDENTS && is_past(incident);
            past -= usize::from(is_surplus);
            !is_surplus
        });
    }
}

/// Only turns can end a breach: the lack of them never does.
async fn has_recovered<T: Traffic>(
    breach: &Breach,
    signal: &Signal<'_, T>,
) -> Result<bool, T::Error> {
    let since = breach.last_seen_at;
    Ok(signal.has_traffic_since(since).await?
        && (breach.symptom.is_silence() || signal.is_calm_since(since).await?))
}
