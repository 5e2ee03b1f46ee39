//! `tokenglass demo`

use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use axum::Router;
use axum::extract::Path;
use axum::response::Redirect;
use axum::routing::get;
use tokenglass_agent::{Service, Settings};
use tokenglass_model::{DAY_MS, Dimension, Timestamp};
use tokenglass_server::{Collector, page_or_file};
use tokenglass_store::{Selection, Store, TurnListing};

use super::serve::{Options, Server};
use crate::token::bearer;
use crate::{assets, voice_page};

const WEEK_MS: i64 = 7 * DAY_MS;

pub async fn run(mut options: Options) -> Result<()> {
    // Its own folder keeps simulated turns out of real data, even when --data names the same one.
    options.data.push("demo");
    let (server, collector) = Server::open(&options)?;
    collector.settle_retention().await?;
    extend_history(&*server.store).await?;

    let url = server.url()?;
    let collector = Arc::new(collector.with_demo());
    let file = |Path(path): Path<String>| async move { page_or_file(assets::find, "demo", &path) };
    let demo = Router::new()
        .route("/demo", get(Redirect::temporary("/demo/")))
        .route("/demo/", get(async || page_or_file(assets::find, "demo", "")))
        .route("/demo/{*path}", get(file))
        .nest("/demo/model", tokenglass_demo::routes())
        .nest("/demo/voice", tokenglass_demo::voice_routes())
        .merge(voice_page::routes(simulated_agent(&url, &collector)?, None)?);

    let greeting = format!(
        "Chat here   {url}/demo/\n\
         Talk here   {url}/demo/voice.html\n\
         Your turns  {url}/?where=source:user&from=-1h\n\
         History     {url}/?where=source:simulated&from=-7d  (simulated)\n\
         Model       {url}/demo/model/v1  (simulated, OpenAI-compatible)"
    );
    server.run(demo, collector, &greeting).await
}

/// It reaches the simulated services and the collector as any other client would.
fn simulated_agent(url: &str, collector: &Collector) -> Result<Settings> {
    let [reader, sender] = collector.tokens_to_read_and_ingest().map(|token| token.map(bearer));
    let reader = reader.transpose()?;
    let service = |path: &str, model: &str| {
        let endpoint = format!("{url}/demo/voice/v1{path}").parse()?;
        anyhow::Ok(Service { endpoint, model: model.into(), authorization: reader.clone() })
    };
    Ok(Settings {
        asr: service("", "simulated-asr")?,
        retrieval: Some(service("/vector_stores/notes", "")?),
        llm: service("", "simulated-voice-chat")?,
        tts: service("", "simulated-tts")?,
        voice: "hum".into(),
        system_prompt: voice_page::SYSTEM_PROMPT.into(),
        collector: tokenglass_export::Collector {
            endpoint: url.parse()?,
            authorization: sender.transpose()?,
        },
        app: "demo-voice".into(),
        is_simulated: true,
    })
}

/// Fills the past week, from where an earlier run left off.
async fn extend_history(store: &dyn Store) -> Result<()> {
    let now = Timestamp::from(SystemTime::now());
    let mut week = Selection { from: now.plus_ms(-WEEK_MS), ..Selection::everything() };
    week.filters.insert(Dimension::Source, vec!["simulated".into()]);
    let newest = store.turns(week.clone(), TurnListing { limit: 1, ..Default::default() }).await?;
    let from = newest.turns.first().map_or(week.from, |turn| turn.started_at.plus_ms(1));
    // A whole week of spans would make the first start several times slower.
    store.append(tokenglass_demo::history(from, now, now.plus_ms(-DAY_MS))).await?;
    Ok(())
}
