//! `tokenglass import`

use std::fs::File;
use std::io::{self, Read};
use std::mem::take;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::http::{Method, StatusCode};
use futures_util::stream::{self, StreamExt, TryStreamExt};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokenglass_model::printable;
use tokenglass_server::{Imported, LineFault};
use tokenglass_transfer::{FileError, Found, read_file};
use tokio::sync::mpsc;

use crate::collector::Collector;
use crate::status;

/// Small enough to arrive in time over a slow link.
const BATCH_BYTES: usize = 512 * 1024;
const BATCHES_AT_ONCE: usize = 4;
/// Batches with refused spans that are kept for another try.
const MOST_HELD: usize = 256;
const SHOWN_FAULTS: u64 = 20;
/// How long a collector may stay overloaded or away.
const PATIENCE: Duration = Duration::from_secs(300);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const BUSY: [StatusCode; 4] = [
    StatusCode::TOO_MANY_REQUESTS,
    StatusCode::BAD_GATEWAY,
    StatusCode::SERVICE_UNAVAILABLE,
    StatusCode::GATEWAY_TIMEOUT,
];

#[derive(clap::Args)]
pub struct Options {
    /// Exports, or OTLP JSON files. Each may be gzip, and - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    collector: Collector,
}

#[derive(Default)]
struct Batch {
    body: Vec<u8>,
    /// The line in the file of each line of the body.
    lines: Vec<u64>,
    /// Found while reading, and so not sent.
    faults: Vec<LineFault>,
}

pub async fn run(Options { files, collector }: Options) -> Result<ExitCode> {
    for path in files.iter().filter(|path| *path != Path::new("-")) {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    }
    // A wrong address or token shows at once, and is not waited out.
    let mut total: Imported = collector.ask(Method::POST, "import").await?;
    for path in &files {
        if let Err(error) = import(path, &collector, &mut total).await {
            if total.accepted > 0 {
                let done = total.accepted;
                eprintln!("{done} reports and spans were imported. Importing them again is safe.");
            }
            warn_of_old_data(&total);
            return Err(error.context(path.display().to_string()));
        }
    }

    let Imported { accepted, rejected, refused_spans, .. } = total;
    println!("Imported {accepted} reports and spans.");
    warn_of_old_data(&total);
    if rejected > 0 {
        eprintln!("{rejected} were refused.");
    }
    if refused_spans > 0 {
        eprintln!("{refused_spans} spans were refused because their trace is full.");
    }
    Ok(ExitCode::from(if rejected + refused_spans > 0 { status::FAILED } else { 0 }))
}

fn warn_of_old_data(total: &Imported) {
    let older_than_retention = total.older_than_retention;
    if let Some(days) = total.retention_days.filter(|_| older_than_retention > 0) {
        eprintln!(
            "warning: {older_than_retention} of them are older than the retention of {days} days, \
             and will be removed within the hour. To keep them, raise days under [retention], \
             restart the collector, and import again."
        );
    }
}

async fn import(path: &Path, collector: &Collector, total: &mut Imported) -> Result<()> {
    let (file, length): (Box<dyn Read + Send>, _) = if path == Path::new("-") {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        (Box::new(file), Some(length).filter(|&length| length > 0))
    };
    let bar = match length {
        Some(length) => ProgressBar::new(length)
            .with_style(ProgressStyle::with_template("{bar:30} {percent}%, {eta} left")?),
        None => ProgressBar::no_length().with_style(ProgressStyle::with_template("{bytes}")?),
    };
    let bar = bar.with_finish(ProgressFinish::AndClear);

    let (sender, mut batches) = mpsc::channel(1);
    let file = bar.wrap_read(file);
    // A thread of its own, because the runtime would wait for a blocked read before it ends.
    let reading = std::thread::spawn(move || read_batches(file, &sender));
    let mut answers = stream::poll_fn(|context| batches.poll_recv(context))
        .map(|batch| deliver(batch, collector, &bar))
        .buffered(BATCHES_AT_ONCE);
    let mut held = Vec::new();
    while let Some((answer, body)) =
        answers.try_next().await.inspect_err(|_| bar.finish_and_clear())?
    {
        let room = SHOWN_FAULTS.saturating_sub(total.rejected) as usize;
        for LineFault { line, message } in answer.faults.iter().take(room) {
            let message = printable(message);
            bar.suspend(|| eprintln!("{}: line {line}: {message}", path.display()));
        }
        total.accepted += answer.accepted;
        total.rejected += answer.rejected;
        total.refused_spans += answer.refused_spans;
        total.older_than_retention += answer.older_than_retention;
        if answer.refused_spans > 0 && held.len() < MOST_HELD {
            held.push((body, answer.refused_spans));
        }
    }
    // A voice conversation gains room with each exchange, and those may have come later.
    for (body, refused) in held {
        let batch = Batch { body: body.to_vec(), ..Batch::default() };
        let (answer, _) = deliver(batch, collector, &bar).await?;
        let taken = refused.saturating_sub(answer.refused_spans);
        total.accepted += taken;
        total.refused_spans -= taken;
    }
    Ok(reading.join().expect("reading does not panic")?)
}

fn read_batches(file: impl Read, batches: &mpsc::Sender<Batch>) -> Result<(), FileError> {
    let mut batch = Batch::default();
    let outcome = read_file(file, |line, found| {
        match found {
            Found::Evidence(json) => {
                batch.body.extend_from_slice(json);
                batch.body.push(b'\n');
                batch.lines.push(line);
            }
            Found::Fault(message) => batch.faults.push(LineFault { line, message }),
        }
        let is_full = batch.body.len() >= BATCH_BYTES || batch.faults.len() >= 1000;
        if is_full && batches.blocking_send(take(&mut batch)).is_err() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    // What came before a cut is good. This fails only once the import has been given up.
    _ = batches.blocking_send(batch);
    outcome
}

/// Evidence that arrives twice counts once, so any attempt may be repeated.
async fn deliver(
    batch: Batch,
    collector: &Collector,
    bar: &ProgressBar,
) -> Result<(Imported, Bytes)> {
    let Batch { body, lines, faults } = batch;
    let (body, started) = (Bytes::from(body), Instant::now());
    let mut pause = Duration::from_millis(50);
    let mut answer: Imported = loop {
        let cause = match collector.send(Method::POST, "import", body.clone()).await {
            Ok(response) if BUSY.contains(&response.status()) => collector.refusal(response).await,
            Ok(response) => break collector.read(response).await?,
            Err(cause) => cause,
        };
        if started.elapsed() > PATIENCE {
            return Err(cause);
        }
        if pause < LONGEST_PAUSE && pause * 2 >= LONGEST_PAUSE {
            bar.suspend(|| eprintln!("warning: still trying: {cause:#}"));
        }
        tokio::time::sleep(pause).await;
        pause = LONGEST_PAUSE.min(pause * 2);
    };

    for fault in &mut answer.faults {
        let place = (fault.line as usize).wrapping_sub(1);
        fault.line = lines.get(place).copied().unwrap_or_default();
    }
    answer.rejected += faults.len() as u64;
    answer.faults.extend(faults);
    answer.faults.sort_by_key(|fault| fault.line);
    Ok((answer, body))
}
