//! `tokenglass probe`

mod api;
#[cfg(unix)]
mod page;
mod protocol;

use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time a streaming endpoint, from the request to its first output and on to its end
    Api(Box<api::Options>),
    /// Time a chat page in Chromium, from the key press to the painted reply
    #[cfg(unix)]
    Page(Box<page::Options>),
}

pub async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Api(options) => api::run(*options).await,
        #[cfg(unix)]
        Command::Page(options) => page::run(*options).await,
    }
}
