//! Draws blocks for a terminal.

use tokenglass_analysis::Bucket;
use tokenglass_model::printable;

use super::block::{Align, Block, Table};

const BAR_WIDTH: f64 = 36.0;

pub fn draw(blocks: &[Block]) -> String {
    let lines: Vec<String> =
        blocks.iter().flat_map(lines).map(|line| printable(line.trim_end())).collect();
    lines.join("\n").trim_start().to_owned() + "\n"
}

fn lines(block: &Block) -> Vec<String> {
    let indented = |lines: Vec<String>| lines.iter().map(|line| format!("  {line}")).collect();
    match block {
        Block::Title(text) | Block::Heading(text) | Block::Conclusion(text) => {
            vec![String::new(), text.clone()]
        }
        Block::Facts(facts) => {
            facts.iter().map(|(name, value)| format!("  {name:9}{value}")).collect()
        }
        Block::Remarks(remarks) => {
            remarks.iter().map(|(tone, text)| format!("  {:9}{text}", tone.word())).collect()
        }
        Block::Table(table) => indented(aligned(table)),
        Block::Phases(phases) => {
            let bars = phases.names().map(|name| bar(phases.share(name).unwrap_or(0.0)));
            let rows =
                aligned(&phases.table()).into_iter().zip([String::new()].into_iter().chain(bars));
            rows.map(|(row, bar)| format!("  {row}  {bar}")).collect()
        }
        Block::Histogram(buckets) => indented(histogram(buckets)),
        Block::Timeline(..) => Vec::new(),
        Block::Footnote(text) => {
            [""].into_iter().chain(text.lines()).map(|line| format!("  {line}")).collect()
        }
    }
}

fn aligned(Table { columns, rows }: &Table) -> Vec<String> {
    let titles: Vec<String> = columns.iter().map(|(title, _)| (*title).to_owned()).collect();
    let all = || [&titles].into_iter().chain(rows.iter().map(|(_, cells)| cells));
    let width = |index: usize| all().map(|cells| cells[index].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns.len()).map(width).collect();
    let line = |cells: &Vec<String>| {
        let padded =
            cells.iter().zip(columns).zip(&widths).map(
                |((cell, (_, align)), &width)| match align {
                    Align::Left => format!("{cell:<width$}"),
                    Align::Right => format!("{cell:>width$}"),
                },
            );
        padded.collect::<Vec<_>>().join("  ")
    };
    all().map(line).collect()
}

pub fn histogram(buckets: &[Bucket]) -> Vec<String> {
    let most = buckets.iter().map(|bucket| bucket.count).max().unwrap_or(1);
    let digits = most.to_string().len();
    let width = buckets.iter().map(|bucket| bucket.to.to_string().len()).max().unwrap_or(0);
    let line = |Bucket { from, to, count }: &Bucket| {
        // One slow round among thousands still shows.
        let share =
            if *count == 0 { 0.0 } else { (*count as f64 / most as f64).max(1.0 / BAR_WIDTH) };
        format!("{from:>width$} to {to:>width$} ms  {count:>digits$}  {}", bar(share))
            .trim_end()
            .to_owned()
    };
    buckets.iter().map(line).collect()
}

fn bar(share: f64) -> String {
    "█".repeat((share * BAR_WIDTH).round() as usize)
}
