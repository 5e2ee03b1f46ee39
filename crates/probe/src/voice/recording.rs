//! The speech that every round plays. The browser decodes it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::browser::Tab;

const MOST_MIB: u64 = 16;
const LONGEST_S: f64 = 60.0;
/// -50 dBFS. No voice detector takes less for speech.
const FAINTEST_PEAK: f64 = 0.003;
const CONVERT: &str = "convert it with `ffmpeg -i FILE -ac 1 -c:a pcm_s16le speech.wav`";

pub struct Recording {
    path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read --audio {path:?}"))?;
        ensure!(
            bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE"),
            "--audio {path:?} is not a WAV file; {CONVERT}"
        );
        ensure!(
            bytes.len() as u64 <= MOST_MIB << 20,
            "--audio {path:?} is larger than {MOST_MIB} MiB; cut it to one utterance"
        );
        Ok(Self { path: path.to_owned(), bytes })
    }

    /// Hands it to the page's microphone, and returns its length.
    pub(super) async fn load_into(&self, tab: &mut Tab) -> Result<Duration> {
        let path = &self.path;
        let decoded = tab.run("load", Some(&BASE64_STANDARD.encode(&self.bytes))).await?;
        let (seconds, peak) = (decoded["seconds"].as_f64().zip(decoded["peak"].as_f64()))
            .with_context(|| {
                format!("--audio {path:?} is empty, damaged or in a rare encoding; {CONVERT}")
            })?;
        ensure!(
            seconds <= LONGEST_S,
            "--audio {path:?} lasts {seconds:.0} s; cut it to one utterance of at most {LONGEST_S} s"
        );
        ensure!(peak >= FAINTEST_PEAK, "--audio {path:?} is silent; record it again, louder");
        Ok(Duration::from_secs_f64(seconds))
    }
}
