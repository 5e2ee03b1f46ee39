//! The sources, releases and tags of each day, which a view notes as turns are written. It is a
//! small table, so that the dashboard need not scan all history.

use tokenglass_model::{DAY_MS, Dimension, Timestamp};

use super::engine::Engine;
use super::sql::Sql;
use super::work;
use crate::{Overview, Release, Result, Selection};

const OF_RELEASES: [Dimension; 4] =
    [Dimension::Source, Dimension::App, Dimension::Environment, Dimension::Release];

pub(super) fn of_turns(epoch: &str, turns: &str, condition: &str) -> String {
    format!(
        "SELECT intDiv(started_at, {DAY_MS}) AS day, toUInt32({epoch}) AS epoch,\n    \
             source, app, environment, release, min(started_at) AS first_seen,\n    \
             groupUniqArrayArray(CAST(mapKeys(tags), 'Array(String)')) AS tag_names\n\
         FROM {turns} WHERE NOT is_gone AND {condition}\n\
         GROUP BY day, epoch, source, app, environment, release"
    )
}

/// Forgets what no turn has any more, on the days that pass `on_days`.
pub(super) async fn renew(engine: &Engine, epoch: u32, on_days: &str) -> Result<()> {
    let now = of_turns("{epoch:UInt32}", "turns FINAL", on_days);
    engine.query(&format!("INSERT INTO sightings {now}")).param("epoch", epoch).execute().await?;
    let earlier = format!("DELETE WHERE epoch < {{epoch:UInt32}} AND {on_days}");
    engine.alter("sightings", &earlier).param("epoch", epoch).execute().await?;
    work::move_revision(engine).await
}

pub(super) async fn overview(engine: &Engine) -> Result<Overview> {
    let revision = engine.query(work::REVISION).fetch_one().await?;
    let seen: Vec<String> =
        engine.query("SELECT DISTINCT source FROM sightings").fetch_all().await?;
    let known = Dimension::Source.allowed_values().unwrap_or_default().iter();
    let sources = known.map(|&source| source.to_owned()).filter(|it| seen.contains(it)).collect();
    Ok(Overview { revision, sources })
}

pub(super) async fn tags(engine: &Engine) -> Result<Vec<Dimension>> {
    let query = engine.query("SELECT DISTINCT arrayJoin(tag_names) FROM sightings ORDER BY 1");
    Ok(query.fetch_all().await?.into_iter().map(Dimension::Tag).collect())
}

pub(super) async fn releases(engine: &Engine, mut selection: Selection) -> Result<Vec<Release>> {
    selection.filters.retain(|dimension, _| OF_RELEASES.contains(dimension));
    let mut sql = Sql::default();
    let passes = sql.filters(&selection.filters);
    let in_range = sql.range("min(first_seen)", &selection);
    let statement = format!(
        "SELECT release, app, min(first_seen) FROM sightings WHERE release != '' AND {passes}
         GROUP BY release, app HAVING {in_range} ORDER BY 3, release, app"
    );
    let rows: Vec<(String, String, i64)> = sql.query(engine, &statement).fetch_all().await?;
    let release = |(name, app, first_seen): (String, String, i64)| Release {
        name,
        app: Some(app).filter(|app| !app.is_empty()),
        first_seen: Timestamp(first_seen),
    };
    Ok(rows.into_iter().map(release).collect())
}
