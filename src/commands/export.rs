//! `tokenglass export`

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use axum::body::Bytes;
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use flate2::Compression;
use flate2::write::GzEncoder;
use http_body_util::BodyExt;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokenglass_client::ResponseBody;
use tokenglass_transfer::{End, Line, MEDIA_TYPE};
use url::form_urlencoded;

use crate::collector::Collector;

/// Enough to hold the last line.
const EDGE_BYTES: usize = 256;

#[derive(clap::Args)]
pub struct Options {
    /// The file to write, compressed if its name ends in .gz [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// RFC 3339, or relative to now as in -30d [default: from the first]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    from: Option<String>,

    /// RFC 3339, or relative to now [default: to the last]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    to: Option<String>,

    #[command(flatten)]
    collector: Collector,
}

pub async fn run(Options { out, from, to, collector }: Options) -> Result<()> {
    let out = out.filter(|path| path != Path::new("-"));
    if out.is_none() && io::stdout().is_terminal() {
        bail!("an export is too long for a terminal; name a file with --out, or use a pipe");
    }
    let range = [("from", from), ("to", to)].into_iter().filter_map(|(end, at)| Some((end, at?)));
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(range).finish();
    let response = collector.send(Method::GET, &format!("export?{query}"), Bytes::new()).await?;
    if response.headers().get(CONTENT_TYPE).is_none_or(|kind| kind != MEDIA_TYPE) {
        return Err(collector.refusal(response).await);
    }

    let body = response.into_body();
    let pieces = match out {
        None => copy(body, &mut io::stdout()).await?,
        Some(path) => {
            let saved = save(body, &path).await;
            saved.with_context(|| format!("{} was not written", path.display()))?
        }
    };
    eprintln!("Exported {pieces} reports and spans.");
    Ok(())
}

/// The file gets its name only once it is whole and on disk, so a failure keeps the last backup.
async fn save(body: ResponseBody, path: &Path) -> Result<u64> {
    // Renaming would replace a device or a pipe instead of writing to it.
    if path.exists() && !path.is_file() {
        return copy(body, &mut File::create(path)?).await;
    }
    let is_gzip = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut partial = path.clone().into_os_string();
    partial.push(format!(".{}.partial", std::process::id()));
    let mut file = File::create(&partial)?;
    let written = async {
        if let Ok(earlier) = fs::metadata(&path) {
            file.set_permissions(earlier.permissions())?;
        }
        let pieces = if is_gzip {
            let mut encoder = GzEncoder::new(&mut file, Compression::fast());
            let pieces = copy(body, &mut encoder).await?;
            encoder.finish()?;
            pieces
        } else {
            copy(body, &mut file).await?
        };
        file.sync_all()?;
        fs::rename(&partial, &path)?;
        Ok(pieces)
    };
    written.await.inspect_err(|_| _ = fs::remove_file(&partial))
}

/// Returns how many lines of evidence there were, if the last line says the same.
async fn copy(mut body: ResponseBody, out: &mut impl Write) -> Result<u64> {
    let style = ProgressStyle::with_template("{bar:30} {human_pos} reports and spans, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let (mut lines, mut tail) = (0, Vec::new());
    while let Some(frame) = body.frame().await {
        let frame = frame.context("the export was cut off; the collector's log may say why")?;
        let Ok(chunk) = frame.into_data() else { continue };
        if lines == 0
            && let Some(Ok(Line::Begin(begin))) = split(&chunk).next().map(serde_json::from_slice)
        {
            bar.set_length(begin.about_pieces);
        }
        out.write_all(&chunk).context("cannot write")?;
        lines += chunk.iter().filter(|&&byte| byte == b'\n').count() as u64;
        bar.set_position(lines);
        tail.extend_from_slice(&chunk[chunk.len().saturating_sub(EDGE_BYTES)..]);
        tail.drain(..tail.len().saturating_sub(EDGE_BYTES));
    }
    out.flush().context("cannot write")?;

    let last = split(tail.trim_ascii_end()).next_back().map(serde_json::from_slice);
    let Some(Ok(Line::End(End { pieces }))) = last else {
        bail!("the export was cut off: its last line did not come");
    };
    ensure!(lines.checked_sub(2) == Some(pieces), "the export lost lines on its way");
    Ok(pieces)
}

fn split(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n')
}
