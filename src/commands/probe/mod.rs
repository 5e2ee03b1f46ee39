//! `tokenglass probe`

mod api;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod page;
mod protocol;
#[cfg(unix)]
mod voice;

use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time a streaming endpoint, from the request to its first output and on to its end
    Api(Box<api::Options>),
    /// Time a chat page in Chromium, from the key press to the painted reply
    #[cfg(unix)]
    Page(Box<page::Options>),
    /// Time a voice page in Chromium, from the end of a recording to the first sound of the reply
    #[cfg(unix)]
    Voice(Box<voice::Options>),
}

pub async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Api(options) => api::run(*options).await,
        #[cfg(unix)]
        Command::Page(options) => page::run(*options).await,
        #[cfg(unix)]
        Command::Voice(options) => voice::run(*options).await,
    }
}
