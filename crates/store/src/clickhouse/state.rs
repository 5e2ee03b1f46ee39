//! The few values that are neither evidence nor derived from it. The highest version of each counts.

use clickhouse::Row;
use serde::Serialize;
use tokenglass_model::Timestamp;

use super::engine::Engine;
use crate::{Document, Result};

pub(super) const FORMAT: &str = "format";
const EPOCH: &str = "epoch";
const CUTOFF: &str = "cutoff";

#[derive(Row, Serialize)]
struct State {
    name: String,
    version: u64,
    body: String,
}

/// 0 where it was never set.
pub(super) async fn version(engine: &Engine, name: &str) -> Result<u64> {
    let query = engine.query("SELECT max(version) FROM state WHERE name = {name:String}");
    Ok(query.param("name", name).fetch_one().await?)
}

pub(super) async fn set(engine: &Engine, name: &str, version: u64, body: String) -> Result<()> {
    engine.insert("state", &[State { name: name.into(), version, body }]).await
}

/// Counts the times that evidence was removed or its turns were rebuilt. It leads every turn's
/// version, which would otherwise fall with the count of evidence.
pub(super) async fn epoch(engine: &Engine) -> Result<u32> {
    Ok(version(engine, EPOCH).await? as u32)
}

pub(super) async fn begin_epoch(engine: &Engine) -> Result<u32> {
    let next = epoch(engine).await? + 1;
    set(engine, EPOCH, next.into(), String::new()).await?;
    Ok(next)
}

pub(super) async fn document(engine: &Engine, name: &str) -> Result<Option<String>> {
    let query = engine.query("SELECT body FROM state FINAL WHERE name = {name:String}");
    Ok(query.param("name", name).fetch_optional().await?)
}

pub(super) async fn save_document(engine: &Engine, name: &str, body: String) -> Result<()> {
    // By the clock too, so that a save that timed out and lands late cannot tie with the next.
    let next = engine.query(
        "SELECT greatest(max(version) + 1, toUInt64(toUnixTimestamp64Micro(now64(6))))
         FROM state WHERE name = {name:String}",
    );
    set(engine, name, next.param("name", name).fetch_one().await?, body).await
}

/// The last that any collector gave to `expire`, unless the retention has changed since.
pub(super) async fn cutoff(engine: &Engine) -> Result<Option<Timestamp>> {
    if version(engine, CUTOFF).await? < version(engine, Document::Retention.name()).await? {
        return Ok(None);
    }
    Ok(document(engine, CUTOFF).await?.map(|body| serde_json::from_str(&body)).transpose()?)
}

pub(super) async fn save_cutoff(engine: &Engine, cutoff: Timestamp) -> Result<()> {
    save_document(engine, CUTOFF, serde_json::to_string(&cutoff)?).await
}
