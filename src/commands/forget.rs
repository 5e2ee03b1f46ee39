//! `tokenglass forget`

use anyhow::Result;
use axum::http::Method;
use serde::Deserialize;
use serde_json::json;

use crate::collector::Collector;

#[derive(clap::Args)]
pub struct Options {
    /// The app's id for the person, exactly as the dimension `user` has it
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    user: String,

    #[command(flatten)]
    collector: Collector,
}

#[derive(Deserialize)]
struct Forgotten {
    turns: u64,
    pieces: u64,
}

pub async fn run(Options { user, collector }: Options) -> Result<()> {
    let body = json!({ "user": user }).to_string();
    let response = collector.send(Method::POST, "forget", body.into()).await?;
    match collector.read(response).await? {
        Forgotten { turns: 0, pieces: 0 } => {
            println!("Nothing names this user. Ids must match exactly.")
        }
        Forgotten { turns, pieces } => {
            println!("Deleted {turns} turns, and {pieces} reports and spans.");
        }
    }
    Ok(())
}
