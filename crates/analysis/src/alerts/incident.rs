//! An incident: the breaches that one receiver hears of together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tokenglass_model::{Metric, Timestamp};
use utoipa::ToSchema;

use super::{HOUR_MS, Message, News, Symptom};
use crate::budgets::{Scope, ScopedBudget, Severity};
use crate::{Finding, Users, When};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Incident {
    pub id: String,
    pub opened_at: Timestamp,
    pub resolved_at: Option<Timestamp>,
    /// The highest of its breaches.
    pub severity: Severity,
    pub receiver: Option<String>,
    pub breaches: Vec<Breach>,
    /// The leading finding when it fired.
    pub finding: Option<Explanation>,
    pub messages: Vec<Message>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AlertFinding)]
pub struct Explanation {
    pub cause: String,
    pub summary: String,
    pub remedy: String,
    /// Null in an incident that an earlier version saved.
    pub facts: Option<Facts>,
}

/// What the summary says, under the names that a finding gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AlertFindingFacts)]
pub struct Facts {
    /// What was diagnosed.
    pub metric: Metric,
    pub rule: String,
    pub share: f64,
    #[serde(rename = "where")]
    pub segment: BTreeMap<String, String>,
    pub users: Option<Users>,
    pub when: Option<When>,
    pub part: Metric,
    pub value: f64,
    pub usual: f64,
}

impl Explanation {
    pub fn of(finding: Finding, metric: Metric) -> Self {
        let Finding { rule, share, segment, users, when, part, value, usual, .. } = finding;
        let rule = rule.name().into();
        Self {
            cause: finding.cause.name().into(),
            summary: finding.sentence,
            remedy: finding.remedy.into(),
            facts: Some(Facts { metric, rule, share, segment, users, when, part, value, usual }),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Breach {
    pub name: String,
    pub rule: String,
    pub metric: Metric,
    #[serde(rename = "where")]
    #[schema(value_type = BTreeMap<String, Vec<String>>)]
    pub scope: Scope,
    pub severity: Severity,
    /// As it was when the breach began.
    pub symptom: Symptom,
    pub began_at: Timestamp,
    /// The latest check that found a symptom.
    pub last_seen_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// Whether it ended because its budget left the config, which is no recovery.
    pub retired: bool,
}

impl Breach {
    pub(super) fn new(budget: &ScopedBudget, symptom: Symptom, now: Timestamp) -> Self {
        Self {
            name: budget.name.clone(),
            rule: budget.rule.to_string(),
            metric: budget.rule.metric,
            scope: budget.scope.clone(),
            severity: budget.severity,
            symptom,
            began_at: now,
            last_seen_at: now,
            ended_at: None,
            retired: false,
        }
    }

    pub(super) fn is_of(&self, budget: &ScopedBudget) -> bool {
        self.scope == budget.scope && self.rule == budget.rule.to_string()
    }

    /// Whether one turn could be in both scopes.
    fn overlaps(&self, other: &Scope) -> bool {
        self.scope.iter().all(|(dimension, own)| {
            other.get(dimension).is_none_or(|labels| labels.iter().any(|it| own.contains(it)))
        })
    }
}

impl Incident {
    pub fn is_open(&self) -> bool {
        self.resolved_at.is_none()
    }

    /// The first of the most severe breaches.
    pub fn leading_breach(&self) -> Option<&Breach> {
        self.breaches.iter().find(|breach| breach.severity == self.severity)
    }

    /// Only for its first hour, so that a chronic breach does not hide later trouble.
    pub(super) fn takes(&self, budget: &ScopedBudget, symptom: &Symptom, now: Timestamp) -> bool {
        let is_alike = |breach: &Breach| {
            breach.ended_at.is_none()
                && breach.overlaps(&budget.scope)
                && breach.symptom.is_silence() == symptom.is_silence()
        };
        self.is_open()
            && now.ms_since(self.opened_at) <= HOUR_MS
            && self.receiver == budget.receiver
            && self.breaches.iter().any(is_alike)
    }

    /// A budget that relapses replaces its earlier breach, so an incident does not grow with time.
    pub(super) fn add(&mut self, budget: &ScopedBudget, symptom: Symptom, now: Timestamp) {
        self.breaches.retain(|earlier| !earlier.is_of(budget));
        self.breaches.push(Breach::new(budget, symptom, now));
        self.severity = self.severity.max(budget.severity);
    }

    /// Closes the incident once its last breach has ended, and queues what its receiver has not
    /// been told. It hears of no end without a beginning.
    pub(super) fn settle(&mut self, is_muted: bool, now: Timestamp) {
        let told = self.messages.iter().map(|message| message.severity).max();
        let news = if self.breaches.iter().all(|breach| breach.ended_at.is_some()) {
            self.resolved_at = Some(now);
            told.map(|_| News::Resolved)
        } else {
            (!is_muted && told < Some(self.severity)).then_some(News::Firing)
        };
        if let Some(news) = news.filter(|_| self.receiver.is_some()) {
            let id = format!("{}-{}", self.id, self.messages.len() + 1);
            self.messages.push(Message::new(id, news, self.severity, now));
        }
    }

    /// Messages go in order, so that "resolved" never overtakes "firing".
    pub fn next_message(&self) -> Option<usize> {
        self.messages.iter().position(|message| message.due_at().is_some())
    }
}
