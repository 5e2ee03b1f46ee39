//! One row a metric, unrounded and in the catalogue's units. What is unknown is an empty cell.

use anyhow::Result;
use tokenglass_model::printable;

use crate::report::RunReport;
use crate::{Comparison, Kind, Report};

pub fn of_report(report: &Report) -> Result<String> {
    let mut sheet = sheet("file,kind,metric,basis,unit,n,failures,min,p50,p90,p95,p99,max,method")?;
    for RunReport { run, cold, warm, .. } in &report.runs {
        let file = inert(&run.file);
        for (kind, summary) in [(Kind::Warm, warm), (Kind::Cold, cold)] {
            for row in &summary.metrics {
                let labels = (&file, kind, row.metric, row.basis, row.unit);
                sheet.serialize((
                    labels,
                    row.n,
                    summary.failures,
                    row.quantiles(),
                    "nearest-rank",
                ))?;
            }
        }
    }
    Ok(String::from_utf8(sheet.into_inner()?)?)
}

pub fn of_comparison(comparison: &Comparison) -> Result<String> {
    let mut sheet = sheet("metric,unit,n_before,n_after,before,after,change,low,high,verdict")?;
    for row in &comparison.changes {
        let interval = row.interval.map_or([None; 2], |bounds| bounds.map(Some));
        let figures = (row.n_before, row.n_after, row.before, row.after, row.change, interval);
        sheet.serialize((row.metric, row.metric.unit(), figures, row.verdict))?;
    }
    Ok(String::from_utf8(sheet.into_inner()?)?)
}

fn sheet(columns: &str) -> Result<csv::Writer<Vec<u8>>> {
    let mut sheet = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    sheet.write_record(columns.split(','))?;
    Ok(sheet)
}

/// Keeps a spreadsheet from taking a name for a formula.
fn inert(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
