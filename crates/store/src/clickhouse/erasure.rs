//! Deletes one user's data. Its first step removes what would find the rest, so the plan is saved
//! beforehand, and a deletion that failed is finished by the next for that user.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tokenglass_model::{DAY_MS, Evidence, TraceId, TurnId, assemble};

use super::engine::{Engine, IDS_PER_QUERY, off_thread};
use super::evidence::{self, Place};
use super::outline::{self, Entry, LINK, REPORT, SPAN};
use super::remake::remake;
use super::sql::joined;
use super::turns::{Rows, Version};
use super::work::{Touched, WHOLE};
use super::{sightings, state};
use crate::{Forgotten, Result, forgetting};

/// It holds only ids and times.
#[derive(Default, Serialize, Deserialize)]
struct Erasure {
    turns: u64,
    places: BTreeSet<Place>,
    entries: Vec<Entry>,
    /// What stays, and must be assembled without the rest.
    touched: Touched,
    /// The start and the id of each row that may hold the user's data.
    rows: BTreeSet<(i64, u128)>,
}

pub(super) async fn forget(engine: &Engine, user: String) -> Result<Forgotten> {
    let name = format!("erasure {}", evidence::digest(&user));
    let mut forgotten = Forgotten::default();
    if let Some(saved) = state::document(engine, &name).await?.filter(|body| !body.is_empty()) {
        carry_out(engine, &name, serde_json::from_str(&saved)?, &mut forgotten).await?;
    }

    // Rows that were outdone count too: they hold the name until they are merged away.
    let named = engine.query(
        "SELECT DISTINCT started_at, id FROM turns WHERE user = {user:String} AND user != ''",
    );
    let rows: Vec<(i64, u128)> = named.param("user", &user).fetch_all().await?;
    let around = evidence_around(engine, &user).await?;
    let mut erasure = off_thread(move || Erasure::of(around, &user)).await??;
    erasure.rows.extend(rows);
    if !(erasure.rows.is_empty() && erasure.places.is_empty()) {
        state::save_document(engine, &name, serde_json::to_string(&erasure)?).await?;
        carry_out(engine, &name, erasure, &mut forgotten).await?;
    }
    Ok(forgotten)
}

/// What [`forgetting::divide`] needs.
async fn evidence_around(engine: &Engine, user: &str) -> Result<HashMap<Place, Evidence>> {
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
    evidence::at(engine, places).await
}

impl Erasure {
    fn of(around: HashMap<Place, Evidence>, user: &str) -> Result<Self> {
        // An earlier release may have written a piece otherwise, and so under another digest.
        let mut stored_at: HashMap<String, Vec<Place>> = HashMap::new();
        for (&place, piece) in &around {
            stored_at.entry(serde_json::to_string(piece)?).or_default().push(place);
        }
        let ids = |pieces: &[Evidence]| -> HashSet<TurnId> {
            assemble(pieces).into_iter().map(|detail| detail.turn.id).collect()
        };
        let around: Vec<Evidence> = around.into_values().collect();
        let before = ids(&around);
        let (theirs, kept) = forgetting::divide(around, user);

        let turns = before.difference(&ids(&kept)).count() as u64;
        let mut erasure = Self { turns, ..Self::default() };
        erasure.touched.turns.extend(kept.iter().filter_map(Evidence::turn_id).map(TurnId::get));
        for piece in &theirs {
            for place in stored_at.remove(&serde_json::to_string(piece)?).unwrap_or_default() {
                erasure.places.insert(place);
                erasure.entries.extend(Entry::of(piece, place));
                erasure.rows.extend(piece.turn_id().map(|id| (place.0, id.get())));
            }
            erasure.touched.spans.extend(piece.trace_id().map(|trace| (trace.get(), WHOLE)));
        }
        Ok(erasure)
    }
}

/// Every step may be repeated. The last clears the document `name`.
async fn carry_out(
    engine: &Engine,
    name: &str,
    erasure: Erasure,
    forgotten: &mut Forgotten,
) -> Result<()> {
    let Erasure { turns, places, entries, touched, rows } = erasure;
    forgotten.turns += turns;
    forgotten.pieces += places.len() as u64;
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
    state::save_document(engine, name, String::new()).await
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
