//! `tokenglass probe page`

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use tokenglass_probe::page::{Settings, Typist};
use tokenglass_probe::{Input, Probe};

use super::browser;

#[derive(clap::Args)]
#[command(after_help = "Example, with `tokenglass demo` running:
  tokenglass probe page http://localhost:4318/demo/ --prompt Hello --out run.jsonl")]
pub struct Options {
    /// What to type in every round. It is never stored
    #[arg(long, value_name = "TEXT")]
    prompt: String,

    /// The box to type in. By default it is found
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    input: Option<String>,

    /// A button to click, where Enter does not send
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    send: Option<String>,

    /// The elements that replies are painted in. By default they are found by their text
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    reply: Option<String>,

    /// A part of the URL that the reply comes from, for one that is not streamed
    #[arg(long = "match", value_name = "TEXT", help_heading = "Page",
          value_parser = NonEmptyStringValueParser::new())]
    request: Option<String>,

    #[command(flatten)]
    browser: browser::Options,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let Options { prompt, input, send, reply, request, browser } = options;
    ensure!(!prompt.trim().is_empty(), "give the text to type with --prompt");
    let sdk = browser::script("sdk/tokenglass.js")?;
    let typist = Typist::new(Settings { prompt: prompt.clone(), sdk, input, send, reply, request });
    browser.measure(Probe::Page, Input::Text(prompt), typist).await
}
