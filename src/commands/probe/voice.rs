//! `tokenglass probe voice`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use tokenglass_probe::voice::{Recording, Settings, Speaker};
use tokenglass_probe::{Input, Probe};

use super::{browser, protocol};

#[derive(clap::Args)]
pub struct Options {
    /// What to say in every round: a WAV file of one utterance. It is never stored
    #[arg(long, value_name = "FILE.wav")]
    audio: PathBuf,

    /// A button to click before the page asks for the microphone. May repeat, for several in a row
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    start: Vec<String>,

    /// The elements that replies are painted in, where speech is answered in writing
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    text: Option<String>,

    /// Speak only once the page has been silent this long, so that a greeting can pass
    #[arg(long, value_name = "TIME", default_value = "2s", help_heading = "Page",
          value_parser = protocol::parse_duration)]
    settle: Duration,

    #[command(flatten)]
    browser: browser::Options,
}

pub async fn run(Options { audio, start, text, settle, browser }: Options) -> Result<ExitCode> {
    let recording = Recording::read(&audio)?;
    let input = Input::Audio(recording.bytes.clone());
    let sdk = browser::script("sdk/tokenglass-voice.js")?;
    let speaker = Speaker::new(Settings { recording, sdk, start, text, settle });
    browser.measure(Probe::Voice, input, speaker).await
}
