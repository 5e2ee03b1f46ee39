//! `tokenglass probe`

mod api;
mod protocol;

use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time a streaming endpoint, from the request to its first output and on to its end
    Api(Box<api::Options>),
}

pub async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Api(options) => api::run(*options).await,
    }
}
