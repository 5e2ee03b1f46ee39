//! `tokenglass probe`

mod protocol;

use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

pub async fn run(command: Command) -> Result<ExitCode> {
    match command {}
}
