//! All that alerting remembers, and the check that moves it on.

use serde::{Deserialize, Serialize};
use tokenglass_model::{Timestamp, Turn};

use super::signal::Signal;
use super::{Breach, Incident, LOOKBACK_MS, Policy, Symptom};
use crate::budgets::{ScopedBudget, grade};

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
    /// Takes each budget with the turns of its scope, oldest first. It reads those of the
    /// [`LOOKBACK_MS`] up to `now`.
    pub fn check(
        &mut self,
        budgets: &[(&ScopedBudget, &[Turn])],
        policy: &Policy,
        is_muted: bool,
        now: Timestamp,
    ) {
        self.retire_all_but(budgets, now);
        let mut fresh = Vec::new();
        let mut recovered = Vec::new();
        for &(budget, turns) in budgets {
            let up_to = |time| turns.partition_point(|turn| turn.started_at <= time);
            let turns = &grade(&budget.rule, &turns[up_to(now.plus_ms(-LOOKBACK_MS))..up_to(now)]);
            let signal = Signal { turns, allowance: budget.rule.allowance(), policy, now };
            let silent = || signal.silent().filter(|_| budget.alert_on_silence);
            match (self.open_breach(budget), signal.burning().or_else(silent)) {
                (None, Some(symptom)) => fresh.push((budget, symptom)),
                (Some(breach), Some(symptom))
                    if breach.symptom.is_silence() && !symptom.is_silence() =>
                {
                    breach.ended_at = Some(now);
                    fresh.push((budget, symptom));
                }
                (Some(breach), Some(_)) => breach.last_seen_at = now,
                (Some(breach), None) if has_recovered(breach, &signal) => recovered.push(budget),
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
    }

    fn retire_all_but(&mut self, budgets: &[(&ScopedBudget, &[Turn])], now: Timestamp) {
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
fn has_recovered(breach: &Breach, signal: &Signal) -> bool {
    let since = breach.last_seen_at;
    signal.has_traffic_since(since) && (breach.symptom.is_silence() || signal.is_calm_since(since))
}
