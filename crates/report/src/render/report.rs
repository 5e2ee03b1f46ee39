//! Lays out a report.

use std::cmp::Reverse;

use tokenglass_analysis::Judgement;
use tokenglass_model::MetricGroup;

use super::block::{Align, Block, Phases, Point, Table, Tone};
use super::figures::{figure, symbol};
use crate::report::{Judged, RunReport};
use crate::run::Header;
use crate::summary::{Row, Summary};
use crate::{Kind, Report, Run};

const ERRORS_SHOWN: usize = 5;

pub fn blocks(report: &Report) -> Vec<Block> {
    report.runs.iter().flat_map(of_run).collect()
}

fn of_run(RunReport { run, cold, warm, budgets }: &RunReport) -> Vec<Block> {
    let mut blocks =
        vec![Block::Title(run.file.clone()), Block::Facts(facts(run)), Block::Remarks(checks(run))];
    blocks.extend(of_kind(run, Kind::Warm, warm));
    blocks.extend(of_kind(run, Kind::Cold, cold));
    blocks.push(Block::Footnote(
        "Quantiles are nearest-rank, over the n rounds that succeeded and have the metric.\n\
         A dash is withheld: P90 needs 10 rounds, P95 needs 20 and P99 needs 100."
            .to_owned(),
    ));

    let (kind, summary) = if warm.rounds > 0 { (Kind::Warm, warm) } else { (Kind::Cold, cold) };
    let lead = run.lead();
    if !summary.typical_phases.is_empty() {
        blocks.extend([
            Block::Heading(format!("Where the time goes, {kind}")),
            Block::Phases(Phases {
                typical: summary.typical_phases.clone(),
                slow: summary.slow_phases.clone(),
            }),
            Block::Footnote(format!(
                "Means of the rounds ranked by {lead}: typical is P40 to P60, slow is P95 and up."
            )),
        ]);
    }
    if !summary.histogram.is_empty() {
        let points = run.rounds.iter().filter_map(|round| {
            let wait = round.metrics.get(&lead).copied();
            (wait.is_some() || !round.ok).then_some(Point {
                seq: round.seq,
                kind: round.kind,
                wait,
            })
        });
        blocks.extend([
            Block::Heading(format!("Distribution of {lead}, {kind}")),
            Block::Histogram(summary.histogram.clone()),
            Block::Timeline(lead, points.collect()),
        ]);
    }
    if !budgets.is_empty() {
        blocks.extend([
            Block::Conclusion("Budgets".to_owned()),
            Block::Remarks(budgets.iter().map(verdict).collect()),
        ]);
    }
    blocks
}

fn facts(run: &Run) -> Vec<(&'static str, String)> {
    let Some(header) = &run.header else {
        return vec![(
            "Run",
            "not described by a first line, so the first round is taken as cold".to_owned(),
        )];
    };
    let protocol = [
        ("interval_ms", "interval ", " ms"),
        ("timeout_ms", "timeout ", " ms"),
        ("concurrency", "concurrency ", ""),
        ("rate", "", " a second"),
    ];
    let machine = [
        ("environment.tokenglass", "Tokenglass ", ""),
        ("environment.os", "", ""),
        ("environment.arch", "", ""),
        ("environment.cores", "", " cores"),
        ("environment.browser", "", ""),
        ("environment.cpu_throttle", "CPU slowed ", " times"),
        ("environment.network", "network ", ""),
    ];
    let mut facts = vec![
        ("Probe", format!("{} {}", header.probe, header.setting("url").unwrap_or_default())),
        ("Model", header.setting("model").unwrap_or_default()),
        ("Started", header.setting("started_at").unwrap_or_default()),
        (
            "Input",
            phrases(
                header,
                &[
                    ("input.chars", "", " characters"),
                    ("input.bytes", "", " bytes of audio"),
                    ("input.digest", "digest ", ""),
                ],
            ),
        ),
        ("Protocol", phrases(header, &protocol)),
        ("Machine", phrases(header, &machine)),
    ];
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

/// Lists the settings that the header has, each between its two words.
fn phrases(header: &Header, settings: &[(&str, &str, &str)]) -> String {
    let phrase = |(name, before, after): &(&str, &str, &str)| {
        Some(format!("{before}{}{after}", header.setting(name)?))
    };
    settings.iter().filter_map(phrase).collect::<Vec<_>>().join(", ")
}

fn checks(run: &Run) -> Vec<(Tone, String)> {
    let mut remarks: Vec<_> =
        run.problems_in_brief().into_iter().map(|text| (Tone::Bad, text)).collect();
    if remarks.is_empty() {
        let planned = if run.header.is_some() { " as planned" } else { "" };
        let rounds = rounds(run.rounds.len());
        remarks.push((
            Tone::Good,
            format!("{rounds}{planned}, no missing timestamp, no negative duration"),
        ));
    }
    remarks.extend(run.warnings.iter().map(|text| (Tone::Doubtful, text.clone())));
    remarks
}

fn of_kind(run: &Run, kind: Kind, summary: &Summary) -> Vec<Block> {
    if summary.rounds == 0 {
        return Vec::new();
    }
    // Beside warm rounds, cold ones are of interest for their wait. JSON and CSV have the rest.
    let is_brief = kind == Kind::Cold && summary.rounds < run.rounds.len();
    let shown = summary.metrics.iter().filter(|row| {
        !is_brief || !matches!(row.metric.group(), MetricGroup::Smoothness | MetricGroup::Context)
    });
    let cells = |row: &Row| {
        let labels =
            [row.metric.name(), row.basis.unwrap_or_default(), symbol(row.unit)].map(str::to_owned);
        let counts = [row.n, summary.failures].map(|count| count.to_string());
        (
            None,
            [&labels[..], &counts, &row.quantiles().map(|value| figure(value, row.unit))].concat(),
        )
    };
    let labels = ["metric", "basis", "unit"].map(|title| (title, Align::Left));
    let figures = ["n", "failed", "min", "P50", "P90", "P95", "P99", "max"]
        .map(|title| (title, Align::Right));
    let name = if kind == Kind::Cold { "Cold" } else { "Warm" };
    let mut blocks = vec![
        Block::Heading(format!("{name}: {}, {} failed", rounds(summary.rounds), summary.failures)),
        Block::Table(Table {
            columns: [&labels[..], &figures].concat(),
            rows: shown.map(cells).collect(),
        }),
    ];
    if summary.failures > 0 {
        blocks.push(Block::Remarks(errors(summary)));
    }
    blocks
}

fn errors(summary: &Summary) -> Vec<(Tone, String)> {
    let mut errors: Vec<(&String, &usize)> = summary.errors.iter().collect();
    errors.sort_by_key(|(_, count)| Reverse(**count));
    let others: usize = errors.iter().skip(ERRORS_SHOWN).map(|(_, count)| **count).sum();
    (errors.iter().take(ERRORS_SHOWN))
        .map(|(error, count)| format!("{} failed: {error:.200}", rounds(**count)))
        .chain((others > 0).then(|| format!("{} failed otherwise", rounds(others))))
        .map(|text| (Tone::Doubtful, text))
        .collect()
}

fn verdict(judged: &Judged) -> (Tone, String) {
    let is_met = matches!(judged.judgement, Judgement::Met { .. });
    (if is_met { Tone::Good } else { Tone::Bad }, judged.sentence())
}

fn rounds(count: usize) -> String {
    format!("{count} round{}", if count == 1 { "" } else { "s" })
}
