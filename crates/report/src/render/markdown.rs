//! Draws blocks as GitHub's Markdown.

use tokenglass_model::printable;

use super::block::{Align, Block, Table, Tone};
use super::text::histogram;

pub fn draw(blocks: &[Block]) -> String {
    let parts: Vec<String> = blocks
        .iter()
        .map(lines)
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join("\n"))
        .collect();
    parts.join("\n\n") + "\n"
}

fn lines(block: &Block) -> Vec<String> {
    match block {
        Block::Title(text) => vec![format!("## {}", escaped(text))],
        Block::Heading(text) | Block::Conclusion(text) => vec![format!("### {}", escaped(text))],
        Block::Facts(facts) => {
            facts.iter().map(|(name, value)| format!("- **{name}:** {}", escaped(value))).collect()
        }
        Block::Remarks(remarks) => remarks
            .iter()
            .map(|(tone, text)| format!("- **{}:** {}", tone.word(), escaped(text)))
            .collect(),
        Block::Table(content) => table(content),
        Block::Phases(phases) => table(&phases.table()),
        Block::Histogram(buckets) => {
            vec![format!("```text\n{}\n```", histogram(buckets).join("\n"))]
        }
        Block::Timeline(..) => Vec::new(),
        Block::Footnote(text) => vec![escaped(text)],
    }
}

/// Cells hold only catalogue names and figures, which need no escaping.
fn table(Table { columns, rows }: &Table) -> Vec<String> {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let titles = columns.iter().map(|(title, _)| (*title).to_owned());
    let rules = columns
        .iter()
        .map(|(_, align)| if *align == Align::Left { "---" } else { "--:" }.to_owned());
    let body = rows.iter().map(|(tone, cells)| {
        let stress = |cell: &String| match tone {
            Some(Tone::Bad) if !cell.is_empty() => format!("**{cell}**"),
            _ => cell.clone(),
        };
        cells.iter().map(stress).collect()
    });
    [titles.collect(), rules.collect()].into_iter().chain(body).map(line).collect()
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>|&~#$@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
