//! Lays out a comparison.

use tokenglass_analysis::{Change, Verdict};

use super::block::{Align, Block, Table, Tone};
use super::figures::{UNKNOWN, figure, signed, symbol};
use crate::Comparison;
use crate::comparison::Side;

pub fn blocks(comparison: &Comparison) -> Vec<Block> {
    let Comparison { kind, before, after, warnings, changes, .. } = comparison;
    let describe = |Side { run, failures }: &Side| {
        format!("{}: {} {kind}, {} failed", run.file, failures.of, failures.failed)
    };
    let mut remarks = Vec::new();
    for Side { run, .. } in [before, after] {
        remarks.extend(run.problems_in_brief().into_iter().map(|text| (Tone::Bad, text)));
        remarks.extend(
            run.warnings.iter().map(|text| (Tone::Doubtful, format!("{}: {text}", run.file))),
        );
    }
    remarks.extend(warnings.iter().map(|text| (Tone::Doubtful, text.clone())));

    let mut blocks = vec![
        Block::Title(format!("From {} to {}", before.run.file, after.run.file)),
        Block::Facts(vec![("Before", describe(before)), ("After", describe(after))]),
    ];
    if !remarks.is_empty() {
        blocks.push(Block::Remarks(remarks));
    }
    if !changes.is_empty() {
        let labels = ["metric", "unit"].map(|title| (title, Align::Left));
        let figures = ["before", "after", "change", "relative", "interval"]
            .map(|title| (title, Align::Right));
        let columns = [&labels[..], &figures, &[("verdict", Align::Left)]].concat();
        blocks.extend([
            Block::Heading(format!("Medians of the {kind} rounds")),
            Block::Table(Table { columns, rows: changes.iter().map(row).collect() }),
            Block::Footnote(
                "Intervals are Mann–Whitney, at 95% with Holm's correction over all the metrics.\n\
                 A clear change is at least 5%, and its interval lies beyond 2% of drift."
                    .to_owned(),
            ),
        ]);
    }
    blocks.extend([Block::Conclusion("Result".to_owned()), Block::Remarks(result(comparison))]);
    blocks
}

fn row(change: &Change) -> (Option<Tone>, Vec<String>) {
    let unit = change.metric.unit();
    let (tone, verdict) = match change.verdict {
        Verdict::Worse => (Some(Tone::Bad), "worse"),
        Verdict::Better => (Some(Tone::Good), "better"),
        Verdict::Changed => (Some(Tone::Doubtful), "changed"),
        Verdict::NoClearChange => (None, "no clear change"),
        Verdict::TooFew => (None, "too few rounds"),
    };
    let relative = (change.before > 0.0)
        .then(|| signed(change.change / change.before, tokenglass_model::Unit::Ratio) + "%");
    let interval = change
        .interval
        .map(|[low, high]| format!("{} to {}", signed(low, unit), signed(high, unit)));
    let cells = vec![
        change.metric.to_string(),
        symbol(unit).to_owned(),
        figure(Some(change.before), unit),
        figure(Some(change.after), unit),
        signed(change.change, unit),
        relative.unwrap_or_else(|| UNKNOWN.to_owned()),
        interval.unwrap_or_else(|| UNKNOWN.to_owned()),
        verdict.to_owned(),
    ];
    (tone, cells)
}

fn result(comparison: &Comparison) -> Vec<(Tone, String)> {
    let mut remarks: Vec<_> =
        comparison.regressions.iter().map(|text| (Tone::Bad, text.clone())).collect();
    remarks.extend(comparison.obstacle().map(|text| (Tone::Doubtful, text)));
    for (verdict, tone, label) in
        [(Verdict::Better, Tone::Good, "better"), (Verdict::Changed, Tone::Doubtful, "changed")]
    {
        let found = comparison.changes.iter().filter(|change| change.verdict == verdict);
        let names: Vec<&str> = found.map(|change| change.metric.name()).collect();
        if !names.is_empty() {
            remarks.push((tone, format!("{label}: {}", names.join(", "))));
        }
    }
    if remarks.is_empty() {
        remarks.push((Tone::Good, "no clear change".to_owned()));
    }
    remarks
}
