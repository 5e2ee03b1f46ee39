//! The `tokenglass` command: arguments and output only.

mod assets;
mod commands;
mod listeners;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{demo, rebuild, serve, tap};

const COULD_NOT_RUN: u8 = 2;

/// Shows how long people really wait for a streaming AI reply, and why.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 fine, 1 a check failed, 2 could not run.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the collector and its dashboard
    Serve(serve::Options),
    /// Run the collector with a chat page, a simulated model and a week of simulated history
    Demo(serve::Options),
    /// Time model calls as a pass-through proxy, with no change to the app but its base URL
    Tap(tap::Options),
    /// Remake every turn from the stored evidence, on a running collector
    Rebuild(rebuild::Options),
}

#[tokio::main]
async fn main() -> ExitCode {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    let outcome = match Arguments::parse().command {
        Command::Serve(options) => serve::run(options).await,
        Command::Demo(options) => demo::run(options).await,
        Command::Tap(options) => tap::run(options).await,
        Command::Rebuild(options) => rebuild::run(options).await,
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tokenglass: {error:#}");
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}
