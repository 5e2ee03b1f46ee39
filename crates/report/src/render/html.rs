//! Draws blocks as one page that loads nothing and runs no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::block::{Align, Block, Table, Tone};
use super::plots;

pub fn draw(blocks: &[Block]) -> String {
    let sections = blocks.chunk_by(|_, next| !matches!(next, Block::Title(_))).flat_map(sections);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { @if let Some(Block::Title(text)) = blocks.first() { (text) " · " } "Tokenglass" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { @for blocks in sections { section { @for block in blocks { (markup(block)) } } } } }
        }
    };
    page.into_string() + "\n"
}

/// Cuts what stands under one title at its headings.
fn sections(blocks: &[Block]) -> Vec<&[Block]> {
    let is_heading = |block: &Block| {
        matches!(block, Block::Heading(_) | Block::Conclusion(_) | Block::Timeline(..))
    };
    let mut sections: Vec<_> = blocks.chunk_by(|_, next| !is_heading(next)).collect();
    sections.sort_by_key(|section| !matches!(section[0], Block::Title(_) | Block::Conclusion(_)));
    sections
}

fn markup(block: &Block) -> Markup {
    match block {
        Block::Title(text) => html! { h1 { (text) } },
        Block::Heading(text) | Block::Conclusion(text) => html! { h2 { (text) } },
        Block::Facts(facts) => {
            html! { dl { @for (name, value) in facts { dt { (name) } dd { (value) } } } }
        }
        Block::Remarks(remarks) => html! {
            ul.remarks { @for (tone, text) in remarks { li { b class=(tone.word()) { (tone.word()) } span { (text) } } } }
        },
        Block::Table(content) => table(content),
        Block::Phases(phases) => html! { (plots::phases(phases)) (table(&phases.table())) },
        Block::Histogram(buckets) => plots::histogram(buckets),
        Block::Timeline(metric, points) => {
            html! { h2 { (metric.name()) ", round by round" } (plots::timeline(points)) }
        }
        Block::Footnote(text) => html! { p.footnote { (text) } },
    }
}

fn table(Table { columns, rows }: &Table) -> Markup {
    html! {
        div.scrolls tabindex="0" {
            table {
                thead { tr { @for (title, align) in columns { th.figure[*align == Align::Right] scope="col" { (title) } } } }
                tbody {
                    @for (tone, cells) in rows {
                        tr class=[tone.map(Tone::word)] {
                            @for (cell, (_, align)) in cells.iter().zip(columns) {
                                td.figure[*align == Align::Right] { (cell) }
                            }
                        }
                    }
                }
            }
        }
    }
}
