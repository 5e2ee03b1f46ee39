//! An incident as it is reported.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use tokenglass_model::{Dimension, Metric, Timestamp, TurnId};
use utoipa::ToSchema;

use super::incident::{Incident, excess};
use super::judge::{Charge, Judge};
use super::parts::flip;
use super::pattern::{DAY_MS, Label, Timing};
use super::sample::median;
use super::wording::{clock, comparison, moment, number, percent, rounded, seconds};
use super::{Cause, Rule, Subject};
use crate::{Labels, Quantile, Table};

const EXAMPLES: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Finding {
    pub cause: Cause,
    /// The rule that gave the cause most of its time.
    #[schema(value_type = String)]
    pub rule: Rule,
    /// Of all the excess in slow turns, from 0 to 1.
    pub share: f64,
    pub sentence: String,
    /// Who is hit. Empty where that follows no label.
    #[serde(rename = "where")]
    pub segment: BTreeMap<String, String>,
    /// Where it keeps hitting the same few people, how many they are.
    pub users: Option<Users>,
    pub when: Option<When>,
    /// The turns that were hit.
    pub turns: usize,
    /// The turns of that segment and time that could have been.
    pub exposed: usize,
    /// The phase or figure that shows it, with its median in those turns and among their peers.
    /// Where it is the diagnosed wait itself, these are of what its phases leave.
    pub part: Metric,
    pub value: f64,
    pub usual: f64,
    /// The diagnosis's `p99`, had these turns had no such excess.
    pub p99_without: Option<f64>,
    /// Typical ones, not the worst.
    pub examples: Vec<TurnId>,
    pub remedy: &'static str,
    pub remedy_link: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Users {
    pub hit: usize,
    pub exposed: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum When {
    /// `from` and `to` are times of day in UTC, as in `12:00`.
    Daily { period_s: f64, from: String, to: String },
    /// Turns that start within `length_s` of each other in every period.
    Periodic { period_s: f64, length_s: f64 },
    /// `until` is null while it lasts.
    Since { at: Timestamp, until: Option<Timestamp>, release: Option<String> },
}

impl When {
    fn of(timing: Timing) -> Self {
        let text = |label: Label| label.column.text(label.code).to_owned();
        match timing {
            Timing::Since { at, until, release } => {
                Self::Since { at, until, release: release.map(text) }
            }
            Timing::Release { at, until, release } => {
                Self::Since { at, until, release: Some(text(release)) }
            }
            Timing::Daily(cycle) => {
                let start = cycle.start.max(0.0) / 60_000.0;
                let end = (start + cycle.length / 60_000.0).ceil();
                Self::Daily {
                    period_s: DAY_MS / 1000.0,
                    from: clock(start as i64),
                    to: clock(end as i64),
                }
            }
            Timing::Periodic(cycle) => Self::Periodic {
                period_s: rounded(cycle.period / 1000.0),
                length_s: rounded(cycle.length / 1000.0),
            },
        }
    }

    fn phrase(&self) -> String {
        match self {
            Self::Daily { from, to, .. } => format!("daily from {from} to {to} UTC"),
            Self::Periodic { period_s, .. } => format!("every {}", seconds(*period_s)),
            Self::Since { at, until, release } => {
                let start = release.as_ref().map_or(moment(*at), |name| format!("release {name}"));
                until.map_or(format!("since {start}"), |end| {
                    format!("from {start} to {}", moment(end))
                })
            }
        }
    }
}

impl Finding {
    pub(super) fn of(judge: &Judge, incident: &Incident, all_excess: f64) -> Self {
        let (table, (rule, part)) = (judge.table, incident.lead);
        let share = if all_excess > 0.0 { excess(&incident.charges) / all_excess } else { 0.0 };
        let rows = incident.rows();
        let (part, value, usual) = if rule == Rule::Split {
            let rate = rows.len() as f64 / incident.exposed.len() as f64;
            (Metric::VadSplitRate, rate, split_rate_outside(table, &incident.exposed))
        } else {
            let size = median(incident.leading().map(|charge| charge.size)).unwrap_or(0.0);
            (part, flip(part, size), flip(part, incident.usual()))
        };
        let labels = incident.pattern.segment.iter();
        let people = table.column(&Dimension::User).filter(|_| incident.hits_few_people);
        let mut finding = Self {
            cause: rule.cause(),
            rule,
            share: rounded(share),
            sentence: String::new(),
            segment: labels
                .map(|own| (own.column.dimension.to_string(), own.column.text(own.code).into()))
                .collect(),
            users: people.map(|column| Users {
                hit: people_in(column, &rows),
                exposed: people_in(column, &incident.exposed),
            }),
            when: incident.pattern.timing.map(When::of),
            turns: rows.len(),
            exposed: incident.exposed.len(),
            part,
            value: rounded(value),
            usual: rounded(usual),
            p99_without: p99(judge, &incident.charges),
            examples: examples(table, incident),
            remedy: rule.remedy(),
            remedy_link: rule.cause().remedy_link(),
        };
        finding.sentence = finding.in_words(judge.subject);
        finding
    }

    fn in_words(&self, subject: &Subject) -> String {
        let labels: Vec<String> =
            self.segment.iter().map(|(name, text)| format!("{name} {text}")).collect();
        let who = match self.users {
            Some(Users { hit, exposed }) => {
                format!(" for {} of {} users", number(hit as f64), number(exposed as f64))
            }
            None if labels.is_empty() => String::new(),
            None => format!(" in {}", labels.join(" and ")),
        };
        let when = self.when.as_ref().map_or(String::new(), |when| format!(", {}", when.phrase()));
        if self.rule == Rule::Split {
            let rest = if who.is_empty() && when.is_empty() {
                String::new()
            } else {
                format!(", against the usual {}", percent(self.usual))
            };
            return format!(
                "{} of utterances are cut in two{who}{when}{rest}.",
                percent(self.value)
            );
        }
        let figures = comparison(subject, self.part, self.value, self.usual, "the usual");
        format!(
            "{} of the slow time is {}{who}{when}: {figures}.",
            percent(self.share),
            self.rule.subject()
        )
    }
}

/// The worst hundredth's edge, less `relief`, which is in order of rows. Absent below 100 turns.
pub(super) fn p99(judge: &Judge, relief: &[Charge]) -> Option<f64> {
    let mut relief = relief.iter().peekable();
    let mut values = Vec::with_capacity(judge.rows.len());
    for &row in &judge.rows {
        let mut value = judge.subject.whole(judge.table, row)?;
        while let Some(charge) = relief.next_if(|charge| charge.row <= row) {
            value -= if charge.row == row { charge.excess } else { 0.0 };
        }
        values.push(value);
    }
    let rank =
        (values.len() >= Quantile::P99.needs()).then(|| (values.len() * 99).div_ceil(100))?;
    let value = *values.select_nth_unstable_by(rank - 1, f64::total_cmp).1;
    Some(rounded(flip(judge.subject.metric, value)))
}

fn examples(table: &Table, incident: &Incident) -> Vec<TurnId> {
    let mut charges: Vec<&Charge> = incident.leading().collect();
    charges.sort_by(|a, b| b.excess.total_cmp(&a.excess));
    let middle = charges.len().saturating_sub(EXAMPLES) / 2;
    charges[middle..].iter().take(EXAMPLES).map(|charge| table.id(charge.row)).collect()
}

fn people_in(column: &Labels, rows: &[usize]) -> usize {
    let codes = rows.iter().map(|&row| column.code(row)).filter(|&code| code != Labels::NONE);
    codes.collect::<HashSet<u32>>().len()
}

/// Where no turn lies outside, the rate of all.
fn split_rate_outside(table: &Table, inside: &[usize]) -> f64 {
    let rate = |rows: &mut dyn Iterator<Item = usize>| {
        let known = rows.filter_map(|row| table.figure(row, Metric::VadSplitRate));
        let (sum, count) = known.fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
        (count > 0.0).then(|| sum / count)
    };
    rate(&mut (0..table.len()).filter(|row| inside.binary_search(row).is_err()))
        .or_else(|| rate(&mut (0..table.len())))
        .unwrap_or(0.0)
}
