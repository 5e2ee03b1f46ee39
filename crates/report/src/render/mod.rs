//! Output. A report or a comparison is laid out once, as blocks, which the terminal, Markdown and
//! HTML each draw in their own way.

mod block;
mod comparison;
mod csv;
mod figures;
mod html;
mod markdown;
mod plots;
mod report;
mod text;

use anyhow::Result;
use serde::Serialize;

use crate::{Comparison, Report};
use block::Block;
pub(crate) use figures::amount;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

impl Report {
    pub fn render(&self, format: Format) -> Result<String> {
        render(self, format, report::blocks, csv::of_report)
    }
}

impl Comparison {
    pub fn render(&self, format: Format) -> Result<String> {
        render(self, format, comparison::blocks, csv::of_comparison)
    }
}

fn render<T: Serialize>(
    subject: &T,
    format: Format,
    blocks: fn(&T) -> Vec<Block>,
    csv: fn(&T) -> Result<String>,
) -> Result<String> {
    Ok(match format {
        Format::Text => text::draw(&blocks(subject)),
        Format::Json => serde_json::to_string_pretty(subject)? + "\n",
        Format::Csv => csv(subject)?,
        Format::Markdown => markdown::draw(&blocks(subject)),
        Format::Html => html::draw(&blocks(subject)),
    })
}
