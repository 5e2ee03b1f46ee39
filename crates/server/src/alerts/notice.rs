//! What a message says, whoever receives it.

use tokenglass_analysis::alerts::{Breach, Incident, Message, News, Symptom};
use tokenglass_analysis::budgets::filters;
use tokenglass_model::{Timestamp, printable};

use crate::budgets::narrowed;

/// These keep a message within Slack's header and blocks, and Feishu's 20 kB.
const LONGEST_TITLE: usize = 150;
const LONGEST_LINE: usize = 400;
const MOST_BREACHES: usize = 8;
/// What a link shows of the time before an incident, and the diagnosis has to compare with.
pub(super) const LEAD_UP_MS: i64 = 6 * 3_600_000;

pub(super) struct Notice<'a> {
    pub id: String,
    pub status: &'static str,
    pub title: String,
    pub lines: Vec<String>,
    pub link: Option<String>,
    pub incident: Option<&'a Incident>,
}

impl<'a> Notice<'a> {
    pub fn of(incident: &'a Incident, message: &Message, dashboard: Option<&str>) -> Self {
        let Incident { breaches, finding, opened_at, resolved_at, .. } = incident;
        let (status, heading) = match message.status {
            News::Firing => ("firing", format!("Firing ({})", message.severity.name())),
            News::Resolved => ("resolved", "Resolved".into()),
        };
        let mut lines = Vec::new();
        if let (News::Resolved, Some(end)) = (message.status, resolved_at) {
            lines.push(format!("It fired for {}.", duration(end.ms_since(*opened_at))));
        }
        lines.extend(breaches.iter().take(MOST_BREACHES).map(describe));
        if breaches.len() > MOST_BREACHES {
            lines.push(format!("And {} more.", breaches.len() - MOST_BREACHES));
        }
        if let Some(finding) = finding {
            lines.push(format!("Leading finding: {}", finding.summary));
            lines.push(format!("Remedy: {}", finding.remedy));
        }
        Self {
            id: message.id.clone(),
            status,
            title: clipped(&format!("Tokenglass · {heading}: {}", title(incident)), LONGEST_TITLE),
            lines: lines.iter().map(|line| clipped(line, LONGEST_LINE)).collect(),
            link: dashboard.map(|url| format!("{url}{}", path(incident))),
            incident: Some(incident),
        }
    }

    pub fn test(receiver: &str, dashboard: Option<&str>, now: Timestamp) -> Self {
        Self {
            id: format!("test-{}", now.0),
            status: "test",
            title: "Tokenglass · Test alert".into(),
            lines: vec![format!(
                "Alerts for the receiver {receiver} arrive here. Nothing is wrong."
            )],
            link: dashboard.map(|url| format!("{url}/budgets")),
            incident: None,
        }
    }
}

pub(super) fn title(incident: &Incident) -> String {
    let Some(Breach { name, symptom, .. }) = incident.leading_breach() else {
        return String::new();
    };
    let silence = if matches!(symptom, Symptom::Silent { .. }) { "No turns for " } else { "" };
    match incident.breaches.len() - 1 {
        0 => format!("{silence}{name}"),
        others => format!("{silence}{name} and {others} more"),
    }
}

pub(super) fn describe(breach: &Breach) -> String {
    let Breach { name, rule, scope, began_at, .. } = breach;
    let subject = [vec![rule.clone()], filters(scope)].concat().join(", ");
    let symptom = match breach.symptom {
        Symptom::Burning { window_ms, turns, misses, failed, clients, allowance } => format!(
            "{misses} of {turns} turns missed in {} ({:.0}%, where {:.0}% may), for {clients} client{}{}",
            duration(window_ms),
            100.0 * misses as f64 / turns as f64,
            100.0 * allowance,
            if clients == 1 { "" } else { "s" },
            if failed == 0 { String::new() } else { format!("; {failed} of them failed") },
        ),
        Symptom::Silent { last_turn_at, turns_in_hour_before } => format!(
            "no turn for {}, after {turns_in_hour_before} in the hour before",
            duration(began_at.ms_since(last_turn_at)),
        ),
    };
    let end = if breach.retired { " The budget was then changed or removed." } else { "" };
    format!("{name} ({subject}): {symptom}.{end}")
}

/// The dashboard's view of the incident's turns.
pub(super) fn path(incident: &Incident) -> String {
    let Some(Breach { scope, metric, .. }) = incident.leading_breach() else { return "/".into() };
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    let scope = narrowed(scope, &Default::default());
    query.extend_pairs(filters(&scope).iter().map(|filter| ("where", filter)));
    let range =
        [("from", Some(incident.opened_at.plus_ms(-LEAD_UP_MS))), ("to", incident.resolved_at)];
    query.extend_pairs(range.into_iter().filter_map(|(name, time)| {
        Some((name, jiff::Timestamp::from_second(time?.0 / 1000).ok()?.to_string()))
    }));
    query.append_pair("metric", metric.name());
    let page = if metric.is_of_voice() { "voice" } else { "" };
    format!("/{page}?{}", query.finish().replace("%3A", ":"))
}

fn duration(ms: i64) -> String {
    match (ms / 3_600_000, ms / 60_000 % 60) {
        (0, 0) => "under a minute".into(),
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

/// One line, so that a label cannot pose as a line of the message.
fn clipped(text: &str, most: usize) -> String {
    let text = printable(text);
    if text.chars().count() <= most {
        return text;
    }
    text.chars().take(most - 1).chain(['…']).collect()
}
