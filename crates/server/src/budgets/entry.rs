//! Reads and writes the `[[budgets]]` of `tokenglass.toml`.

use serde::Deserialize;
use serde_json::json;
use tokenglass_analysis::Budget;
use tokenglass_analysis::budgets::{Preset, Scope, ScopedBudget, Severity, filters};
use tokenglass_model::Dimension;
use toml::Spanned;

use crate::config::Mistake;

const MOST_BUDGETS: usize = 200;
const LONGEST_NAME: usize = 80;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BudgetEntry {
    rule: Option<Spanned<String>>,
    preset: Option<Spanned<String>>,
    name: Option<Spanned<String>>,
    #[serde(default)]
    r#where: Vec<Spanned<String>>,
    #[serde(default)]
    severity: Severity,
    receiver: Option<Spanned<String>>,
    alert_on_silence: Option<bool>,
}

/// A rule takes the place of a preset's rule on the same metric and turns.
pub(crate) fn resolve(
    entries: &[Spanned<BudgetEntry>],
    receivers: &[&str],
) -> Result<Vec<ScopedBudget>, Mistake> {
    let mut all: Vec<ScopedBudget> = Vec::new();
    for entry in entries {
        for budget in expand(entry, receivers)? {
            let is_same = |earlier: &ScopedBudget| {
                (&earlier.rule, &earlier.scope, &earlier.receiver, earlier.preset.is_some())
                    == (&budget.rule, &budget.scope, &budget.receiver, budget.preset.is_some())
            };
            if all.iter().any(is_same) {
                let cause =
                    format!("an earlier budget already holds these turns to {}", budget.rule);
                return Err(Mistake::at(entry, cause));
            }
            all.push(budget);
        }
        if all.len() > MOST_BUDGETS {
            return Err(Mistake::at(entry, format!("at most {MOST_BUDGETS} budgets are taken")));
        }
    }
    let is_kept = |budget: &&ScopedBudget| !all.iter().any(|other| replaces(other, budget));
    // Changing a limit must not end its alerts, so a rule without a receiver takes the preset's.
    let with_alerts = |own: &ScopedBudget| match all
        .iter()
        .find(|other| own.receiver.is_none() && replaces(own, other))
    {
        Some(replaced) => ScopedBudget {
            receiver: replaced.receiver.clone(),
            severity: if own.severity == Severity::default() {
                replaced.severity
            } else {
                own.severity
            },
            alert_on_silence: own.alert_on_silence && replaced.alert_on_silence,
            ..own.clone()
        },
        None => own.clone(),
    };
    Ok(all.iter().filter(is_kept).map(with_alerts).collect())
}

fn replaces(own: &ScopedBudget, of_preset: &ScopedBudget) -> bool {
    // A preset adds its kind of turn to the scope, which the rule need not repeat.
    let is_compared = |(name, _): &(&Dimension, _)| {
        **name != Dimension::Kind || own.scope.contains_key(&Dimension::Kind)
    };
    own.preset.is_none()
        && of_preset.preset.is_some()
        && own.rule.metric == of_preset.rule.metric
        && own.scope.iter().eq(of_preset.scope.iter().filter(is_compared))
}

fn expand(place: &Spanned<BudgetEntry>, receivers: &[&str]) -> Result<Vec<ScopedBudget>, Mistake> {
    let entry = place.get_ref();
    let mut budgets: Vec<ScopedBudget> = match (&entry.rule, &entry.preset) {
        (Some(rule), None) => {
            let parsed = rule.get_ref().parse::<Budget>();
            vec![ScopedBudget::new(parsed.map_err(|cause| Mistake::at(rule, cause))?)]
        }
        (None, Some(name)) => {
            let preset = Preset::named(name.get_ref()).map_err(|cause| Mistake::at(name, cause))?;
            preset.budgets().collect()
        }
        _ => {
            let cause = "a budget takes one of rule, such as \"ttft.visible p90 < 1s\", \
                         and preset, such as \"chat\"";
            return Err(Mistake::at(place, cause));
        }
    };
    let scope = scope(&entry.r#where)?;
    let name = entry.name.as_ref().map(checked_name).transpose()?;
    let receiver = entry.receiver.as_ref().map(|it| known_receiver(it, receivers)).transpose()?;
    for budget in &mut budgets {
        budget.name = match (name, budget.preset) {
            (Some(name), Some(_)) => format!("{name}: {}", budget.name),
            (name, _) => name.unwrap_or(&budget.name).to_owned(),
        };
        budget.scope.extend(scope.clone());
        budget.severity = entry.severity;
        budget.receiver = receiver.map(str::to_owned);
        budget.alert_on_silence = entry.alert_on_silence.unwrap_or(true);
    }
    Ok(budgets)
}

fn scope(filters: &[Spanned<String>]) -> Result<Scope, Mistake> {
    let mut scope = Scope::new();
    for filter in filters {
        let (name, label) = (filter.get_ref().split_once(':'))
            .ok_or_else(|| Mistake::at(filter, "write dimension:value, such as \"app:shop\""))?;
        let (name, label) = (name.trim(), label.trim().to_owned());
        let dimension: Dimension = name.parse().map_err(|cause| Mistake::at(filter, cause))?;
        let allowed = dimension.allowed_values().filter(|_| !label.is_empty());
        if let Some(allowed) = allowed.filter(|allowed| !allowed.contains(&&*label)) {
            return Err(Mistake::at(filter, format!("{name} is one of {}", allowed.join(", "))));
        }
        let labels = scope.entry(dimension).or_default();
        if let Err(index) = labels.binary_search(&label) {
            labels.insert(index, label);
        }
    }
    Ok(scope)
}

fn checked_name(name: &Spanned<String>) -> Result<&str, Mistake> {
    let text = name.get_ref().trim();
    if (1..=LONGEST_NAME).contains(&text.chars().count()) && !text.contains(char::is_control) {
        Ok(text)
    } else {
        Err(Mistake::at(name, format!("a name is one line of 1 to {LONGEST_NAME} characters")))
    }
}

/// Does not repeat what was written, which may be a URL in the wrong place.
fn known_receiver<'a>(name: &'a Spanned<String>, known: &[&str]) -> Result<&'a str, Mistake> {
    match known {
        _ if known.contains(&name.get_ref().as_str()) => Ok(name.get_ref()),
        [] => Err(Mistake::at(name, "unknown receiver; define it in a [receivers.NAME] table")),
        _ => Err(Mistake::at(name, format!("unknown receiver; defined are {}", known.join(", ")))),
    }
}

/// The entry that sets `budget`. JSON's strings and arrays are TOML's too, but for a bare DEL.
pub(crate) fn as_toml(budget: &ScopedBudget) -> String {
    let ScopedBudget { name, rule, scope, severity, receiver, alert_on_silence, .. } = budget;
    let settings = [
        ("rule", Some(json!(rule.to_string()))),
        ("name", (name != rule.metric.title()).then(|| json!(name))),
        ("where", (!scope.is_empty()).then(|| json!(filters(scope)))),
        ("severity", (*severity != Severity::default()).then(|| json!(severity))),
        ("receiver", receiver.as_ref().map(|name| json!(name))),
        ("alert_on_silence", (!alert_on_silence).then_some(json!(false))),
    ];
    let lines =
        settings.into_iter().filter_map(|(key, value)| Some(format!("\n{key} = {}", value?)));
    format!("[[budgets]]{}", lines.collect::<String>().replace('\x7f', r"\u007f"))
}
