//! `tokenglass diagnose`

use std::io::{Write, stdout};

use anyhow::{Context, Result};
use axum::http::Method;
use serde::Deserialize;
use serde_json::Value;
use tokenglass_analysis::format_figure;
use tokenglass_model::{Metric, Unit, printable};
use url::form_urlencoded::Serializer;

use crate::collector::Collector;

#[derive(clap::Args)]
pub struct Options {
    /// A wait, a phase or a measure of smoothness [default: ttft.visible, or the nearest with data]
    #[arg(long)]
    metric: Option<Metric>,

    /// The start, such as -7d, -90m or 2026-01-31T08:00:00Z
    #[arg(long, value_name = "TIME", default_value = "-24h", allow_hyphen_values = true)]
    from: String,

    /// The end, written as --from is [default: now]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    to: Option<String>,

    /// Only turns with this label, such as app:shop. May repeat. source:probe picks the probe's
    #[arg(long = "where", value_name = "DIMENSION:VALUE")]
    filters: Vec<String>,

    /// Print JSON, as the API gives it
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    collector: Collector,
}

#[derive(Deserialize)]
struct Status {
    sources: Vec<String>,
}

#[derive(Deserialize)]
struct Diagnosis {
    metric: Metric,
    turns: u64,
    slow_turns: u64,
    unfinished: u64,
    sampled: f64,
    p99: Option<f64>,
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    cause: String,
    sentence: String,
    turns: u64,
    p99_without: Option<f64>,
    examples: Vec<String>,
    remedy: String,
    remedy_link: String,
}

pub async fn run(options: Options) -> Result<()> {
    let Options { metric, from, to, mut filters, json, collector } = options;
    // Sources are never pooled. A demo that nobody has used yet has only its history to show.
    if !filters.iter().any(|filter| filter.starts_with("source:")) {
        let Status { sources } = collector.ask(Method::GET, "status").await?;
        filters
            .push(if sources == ["simulated"] { "source:simulated" } else { "source:user" }.into());
    }
    let query = Serializer::new(String::new())
        .append_pair("from", &from)
        .extend_pairs(to.map(|to| ("to", to)))
        .extend_pairs(metric.map(|metric| ("metric", metric.name())))
        .extend_pairs(filters.iter().map(|filter| ("where", filter)))
        .finish();
    let answer: Value = collector.ask(Method::GET, &format!("diagnosis?{query}")).await?;
    let diagnosis = Diagnosis::deserialize(&answer).context("the answer is not a diagnosis")?;

    let lines =
        if json { vec![answer.to_string()] } else { describe(&diagnosis, &filters, &collector) };
    // Labels are the app's text, and must not steer the terminal.
    let text: Vec<String> = lines.iter().map(|line| printable(line)).collect();
    Ok(writeln!(stdout(), "{}", text.join("\n"))?)
}

fn describe(diagnosis: &Diagnosis, filters: &[String], collector: &Collector) -> Vec<String> {
    let Diagnosis { metric, turns, slow_turns, unfinished, sampled, p99, findings } = diagnosis;
    let scope = filters.join(", ");
    if *turns == 0 && findings.is_empty() {
        return vec![match unfinished {
            0 => {
                format!("No turn with {scope} has {metric} in this range. Widen --from or --where.")
            }
            _ => format!(
                "All {unfinished} turns with {scope} failed or were abandoned before they had {metric}. Try --metric waited."
            ),
        }];
    }
    let figure = |value| format_figure(value, *metric);
    let edge = if metric.unit() == Unit::Fps { "P1" } else { "P99" };
    let tail = p99.map_or(String::new(), |value| format!(", {edge} {}", figure(value)));
    let mut lines = vec![format!(
        "{metric} ({scope}): {turns} turns, {slow_turns} slow{tail}; {unfinished} more failed or were abandoned."
    )];
    if *sampled < 1.0 {
        lines.push(format!("These are an even sample of {:.1}% of the turns.", sampled * 100.0));
    }
    if findings.is_empty() {
        lines
            .push("No finding: nothing stands out from ordinary spread in this many turns.".into());
    }
    for (finding, rank) in findings.iter().zip(1..) {
        let relief =
            finding.p99_without.map(|value| format!(", {edge} without it {}", figure(value)));
        lines.extend([
            String::new(),
            format!("{rank}. {}", finding.sentence),
            format!(
                "   Cause    {}, {} turns{}",
                finding.cause,
                finding.turns,
                relief.unwrap_or_default()
            ),
            format!("   Remedy   {}", finding.remedy),
            format!("            {}", collector.page(&finding.remedy_link)),
        ]);
        let examples = finding.examples.iter().map(|id| collector.page(&format!("turns/{id}")));
        lines.extend(examples.map(|address| format!("   Example  {address}")));
    }
    lines
}
