//! Retention, the deletion of a user's data, and rebuilding. Each may be repeated where it failed,
//! and other collectors may work on meanwhile.

use std::collections::{BTreeSet, HashSet};

use tokenglass_model::{DAY_MS, Evidence, Timestamp, TraceId, TurnId, assemble};

use super::engine::{Engine, IDS_PER_QUERY, off_thread};
use super::evidence::{self, Pages, Place, Stored};
use super::outline::{self, Entry, LINK, REPORT, SPAN};
use super::remake::remake;
use super::schema::OUTLINE_PARTITION_MS;
use super::sql::{Sql, joined};
use super::turns::{Rows, Version};
use super::work::{Touched, WHOLE};
use super::{listings, sightings, state};
use crate::{Forgotten, Result, Selection, forgetting};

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

pub(super) async fn forget(engine: &Engine, user: String) -> Result<Forgotten> {
    // Rows that were outdone count too: they hold the name until they are merged away.
    let named = engine.query(
        "SELECT DISTINCT started_at, id FROM turns WHERE user = {user:String} AND user != ''",
    );
    let mut rows = BTreeSet::from_iter(named.param("user", &user).fetch_all().await?);
    let around = evidence_around(engine, &user).await?;
    let erasure = off_thread(move || Erasure::of(around, &user)).await??;
    let Erasure { forgotten, places, entries, touched, turns } = erasure;
    rows.extend(turns);
    if rows.is_empty() && places.is_empty() {
        return Ok(forgotten);
    }

    evidence::erase(engine, places).await?;
    for entries in entries.chunks(IDS_PER_QUERY / 3) {
        // A report's links go together, with the notes of its moves.
        let condition = "key IN {keys:Array(UInt128)} AND ((key, digest) IN
            {pieces:Array(Tuple(UInt128, UInt64))} OR other IN {turns:Array(UInt128)})";
        let turns = entries.iter().filter(|entry| entry.kind == LINK).map(|entry| entry.other);
        (engine.mask("outline", condition))
            .param("keys", Vec::from_iter(entries.iter().map(|entry| entry.key)))
            .param("pieces", Vec::from_iter(entries.iter().map(|it| (it.key, it.digest))))
            .param("turns", Vec::from_iter(turns))
            .execute()
            .await?;
    }
    let epoch = state::begin_epoch(engine).await?;
    remake(engine, epoch, touched).await?;
    erase_turns(engine, epoch, Vec::from_iter(rows)).await?;
    Ok(forgotten)
}

/// What [`forgetting::divide`] needs.
async fn evidence_around(engine: &Engine, user: &str) -> Result<Vec<Evidence>> {
    let named = evidence::naming(engine, user).await?;
    let pieces = || named.iter().map(|(_, piece)| piece);
    let traces = BTreeSet::from_iter(pieces().filter_map(Evidence::trace_id).map(TraceId::get));
    let mut turns = BTreeSet::from_iter(pieces().filter_map(Evidence::turn_id).map(TurnId::get));
    let mut places = BTreeSet::from_iter(named.iter().map(|&(place, _)| place));
    for entry in
        outline::read(engine, Vec::from_iter(traces), &[SPAN, LINK]).await?.values().flatten()
    {
        if entry.kind == LINK {
            turns.insert(entry.other);
        } else {
            places.insert(entry.place());
        }
    }
    let reports = outline::read(engine, Vec::from_iter(turns), &[REPORT]).await?;
    places.extend(reports.values().flatten().map(Entry::place));
    Ok(evidence::at(engine, places).await?.into_values().collect())
}

#[derive(Default)]
struct Erasure {
    forgotten: Forgotten,
    places: BTreeSet<Place>,
    entries: Vec<Entry>,
    /// What stays, and must be assembled without the rest.
    touched: Touched,
    /// The start and the id of each row that the user's reports may have made.
    turns: Vec<(i64, u128)>,
}

impl Erasure {
    fn of(around: Vec<Evidence>, user: &str) -> Result<Self> {
        let ids = |pieces: &[Evidence]| -> HashSet<TurnId> {
            assemble(pieces).into_iter().map(|detail| detail.turn.id).collect()
        };
        let before = ids(&around);
        let (theirs, kept) = forgetting::divide(around, user);
        let turns = before.difference(&ids(&kept)).count() as u64;
        let forgotten = Forgotten { turns, pieces: theirs.len() as u64 };

        let mut erasure = Self { forgotten, ..Self::default() };
        erasure.touched.turns.extend(kept.iter().filter_map(Evidence::turn_id).map(TurnId::get));
        for piece in &theirs {
            let place = Stored::of(piece)?.place();
            erasure.places.insert(place);
            erasure.entries.extend(Entry::of(piece, place));
            erasure.touched.spans.extend(piece.trace_id().map(|trace| (trace.get(), WHOLE)));
            erasure.turns.extend(piece.turn_id().map(|id| (place.0, id.get())));
        }
        Ok(erasure)
    }
}

/// The tombstones stay, to outdo a row that a slow collector has yet to write.
async fn erase_turns(engine: &Engine, epoch: u32, turns: Vec<(i64, u128)>) -> Result<()> {
    let (version, mut tombstones) = (Version::first_of(epoch), Rows::default());
    turns.iter().for_each(|&(at, id)| tombstones.add_tombstone(id, at, version));
    tombstones.insert(engine).await?;
    for turns in turns.chunks(IDS_PER_QUERY / 2) {
        let earlier = "DELETE WHERE version < {version:UInt128}
            AND (started_at, id) IN {turns:Array(Tuple(Int64, UInt128))}";
        let erasure = engine.alter("turns", earlier).param("version", version.0);
        erasure.param("turns", turns).execute().await?;
    }
    let days = BTreeSet::from_iter(turns.iter().map(|(at, _)| (at / DAY_MS).to_string()));
    sightings::renew(engine, epoch, &format!("day IN [{}]", joined(days, ", "))).await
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
