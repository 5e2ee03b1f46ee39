//! Answers queries from segments.

mod aggregate;
mod detail;
mod listing;
mod releases;
mod rows;
mod scan;
mod table;

use std::collections::BTreeSet;

use tokenglass_model::Dimension;

use super::turns::batch::STARTED_AT;
use super::turns::segment::Segment;
use crate::{Result, Selection};

pub use aggregate::aggregate;
pub use detail::detail;
pub use listing::{sample, turns};
pub use releases::releases;
pub use rows::{columns, rows};
pub use table::table;

pub fn count(segments: &[Segment], selection: &Selection) -> Result<u64> {
    let counts = scan::scan(segments, selection, &[STARTED_AT], |count: &mut u64, part| {
        *count += part.rows.count_set_bits() as u64;
        Ok(())
    })?;
    Ok(counts.iter().sum())
}

pub fn sources(segments: &[Segment]) -> Vec<String> {
    let all = Dimension::Source.allowed_values().unwrap_or_default().iter().copied();
    all.filter(|&source| segments.iter().any(|segment| segment.summary.sources.contains(source)))
        .map(String::from)
        .collect()
}

pub fn tags(segments: &[Segment]) -> Vec<Dimension> {
    let tags: BTreeSet<_> = segments.iter().flat_map(|segment| segment.summary.tags()).collect();
    tags.into_iter().collect()
}
