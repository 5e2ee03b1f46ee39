//! `tokenglass compare`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use tokenglass_report::{Comparison, Kind, read_run};

use super::report::{FormatFlags, conclude};

#[derive(clap::Args)]
pub struct Options {
    /// The run to compare with
    before: PathBuf,

    /// The run to judge
    after: PathBuf,

    /// Exit with 1 where a metric is clearly worse, or clearly more rounds failed
    #[arg(long)]
    fail_on_regression: bool,

    /// Compare the cold rounds, not the warm ones
    #[arg(long)]
    cold: bool,

    #[command(flatten)]
    format: FormatFlags,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let kind = if options.cold { Kind::Cold } else { Kind::Warm };
    let comparison = Comparison::new(read_run(&options.before)?, read_run(&options.after)?, kind);
    let format = options.format.chosen();
    let objections = comparison.objections(options.fail_on_regression);
    conclude(&comparison.render(format)?, format, &objections)
}
