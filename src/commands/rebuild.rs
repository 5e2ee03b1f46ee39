//! `tokenglass rebuild`

use anyhow::Result;
use axum::http::Method;
use serde::Deserialize;

use crate::collector::Collector;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    collector: Collector,
}

#[derive(Deserialize)]
struct Rebuilt {
    turns: u64,
}

pub async fn run(Options { collector }: Options) -> Result<()> {
    let Rebuilt { turns } = collector.ask(Method::POST, "rebuild").await?;
    println!("Rebuilt {turns} turns.");
    Ok(())
}
