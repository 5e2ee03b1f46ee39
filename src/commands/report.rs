//! `tokenglass report`

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use tokenglass_analysis::Budget;
use tokenglass_report::{Format, Objections, Report, read_runs};

use crate::status;

#[derive(clap::Args)]
pub struct Options {
    /// Runs, each reported apart. A file of visible times joins the run named before it
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// A limit for the warm rounds, such as 'ttft.visible p90 < 800ms'. May repeat
    #[arg(long = "budget", value_name = "RULE")]
    budgets: Vec<Budget>,

    #[command(flatten)]
    format: FormatFlags,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct FormatFlags {
    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print CSV, one row a metric
    #[arg(long)]
    csv: bool,

    /// Print Markdown
    #[arg(long)]
    markdown: bool,

    /// Print a self-contained page. Keep it with `> page.html`
    #[arg(long)]
    html: bool,
}

impl FormatFlags {
    pub fn chosen(&self) -> Format {
        match self {
            Self { json: true, .. } => Format::Json,
            Self { csv: true, .. } => Format::Csv,
            Self { markdown: true, .. } => Format::Markdown,
            Self { html: true, .. } => Format::Html,
            _ => Format::Text,
        }
    }
}

pub fn run(Options { files, budgets, format }: Options) -> Result<ExitCode> {
    if format.html && files.iter().any(|file| file.extension().is_some_and(|end| end == "html")) {
        anyhow::bail!("--html takes no file name: it prints the page, so write `--html > FILE`");
    }
    match (files.as_slice(), format.chosen()) {
        ([file], Format::Text) => gate(file, &budgets),
        (_, format) => report(&files, &budgets, format),
    }
}

/// Prints the report of one file and judges it.
pub fn gate(path: &Path, budgets: &[Budget]) -> Result<ExitCode> {
    report(&[path.to_owned()], budgets, Format::Text)
}

fn report(files: &[PathBuf], budgets: &[Budget], format: Format) -> Result<ExitCode> {
    let report = Report::new(read_runs(files)?, budgets);
    conclude(&report.render(format)?, format, &report.objections())
}

/// Prints the output and gives the exit status. The reasons for it go to standard error, unless
/// the person has just read them.
pub fn conclude(output: &str, format: Format, objections: &Objections) -> Result<ExitCode> {
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        written => written.context("cannot write the output")?,
    }
    if format != Format::Text || !io::stdout().is_terminal() {
        objections.reasons().for_each(|reason| eprintln!("tokenglass: {reason}"));
    }
    Ok(if !objections.unjudged.is_empty() {
        ExitCode::from(status::COULD_NOT_RUN)
    } else if !objections.failed.is_empty() {
        ExitCode::from(status::FAILED)
    } else {
        ExitCode::SUCCESS
    })
}
