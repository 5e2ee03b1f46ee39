//! Retention and rebuilding. Each may be repeated where it failed, and other collectors may work
//! on meanwhile.

use tokenglass_model::{DAY_MS, Timestamp};

use super::engine::Engine;
use super::evidence::{Pages, Stored};
use super::outline::{self, Entry};
use super::remake::remake;
use super::schema::OUTLINE_PARTITION_MS;
use super::sql::{Sql, joined};
use super::turns::Version;
use super::work::Touched;
use super::{listings, sightings, state};
use crate::{Result, Selection};

const BEFORE_CUTOFF: &str = "started_at < {cutoff:Int64}";

/// Reads no rows where nothing is that old.
pub(super) async fn has_any_before(engine: &Engine, cutoff: Timestamp) -> Result<bool> {
    let any = engine.query(&format!(
        "SELECT 1 FROM evidence WHERE {BEFORE_CUTOFF} LIMIT 1
         UNION ALL SELECT 1 FROM turns WHERE {BEFORE_CUTOFF} LIMIT 1"
    ));
    Ok(!any.param("cutoff", cutoff.0).fetch_all::<u8>().await?.is_empty())
}

pub(super) async fn expire(engine: &Engine, cutoff: Timestamp) -> Result<()> {
    remove_before(engine, "outline", OUTLINE_PARTITION_MS, cutoff).await?;
    let epoch = state::begin_epoch(engine).await?;
    remove_before(engine, "turns", DAY_MS, cutoff).await?;
    sightings::renew(engine, epoch, &format!("day <= {}", cutoff.plus_ms(-1).0 / DAY_MS)).await?;
    // It goes last, so that the next call finds it if this one fails.
    remove_before(engine, "evidence", DAY_MS, cutoff).await
}

async fn remove_before(
    engine: &Engine,
    table: &str,
    partition_ms: i64,
    cutoff: Timestamp,
) -> Result<()> {
    let query = engine.query(&format!(
        "SELECT DISTINCT intDiv(started_at, {partition_ms}) FROM {table} WHERE {BEFORE_CUTOFF}"
    ));
    let partitions: Vec<i64> = query.param("cutoff", cutoff.0).fetch_all().await?;
    let (whole, cut): (Vec<i64>, Vec<i64>) =
        partitions.iter().partition(|&&number| number < cutoff.0.div_euclid(partition_ms));
    for numbers in whole.chunks(100) {
        let drops = joined(numbers.iter().map(|number| format!("DROP PARTITION {number}")), ", ");
        // By default, the engine refuses to drop more than 50 GB at once.
        let drops = drops + " SETTINGS max_partition_size_to_drop = 0";
        engine.alter(table, &drops).execute().await?;
    }
    if !cut.is_empty() {
        engine.mask(table, BEFORE_CUTOFF).param("cutoff", cutoff.0).execute().await?;
    }
    Ok(())
}

/// Takes all evidence as if it were new. Queries answer meanwhile.
pub(super) async fn rebuild(engine: &Engine) -> Result<u64> {
    let everything = Selection::everything();
    let epoch = state::begin_epoch(engine).await?;
    let mut pages = Pages::of(engine, everything.from, everything.to).await?;
    while let Some(page) = pages.next(engine).await? {
        let (mut entries, mut touched) = (Vec::new(), Touched::default());
        for (place, piece) in page.iter().filter_map(Stored::parse) {
            entries.extend(Entry::of(&piece, place));
            touched.add(&piece);
        }
        outline::add(engine, entries).await?;
        // A deletion may have begun a later one.
        remake(engine, state::epoch(engine).await?, touched).await?;
    }
    let leftovers = engine.query(
        "INSERT INTO turns (id, started_at, version, is_gone)
         SELECT id, started_at, {first:UInt128}, true FROM turns FINAL
         WHERE NOT is_gone AND version < {first:UInt128}",
    );
    leftovers.param("first", Version::first_of(epoch).0).execute().await?;
    sightings::renew(engine, epoch, "true").await?;

    let mut sql = Sql::default();
    let selected = sql.selected(&everything);
    listings::count(engine, &sql, &selected).await
}
