//! The evidence table, which is in order of time. The outline finds a piece in it by id.

use std::collections::{BTreeSet, HashMap, VecDeque};

use clickhouse::Row;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokenglass_model::{DAY_MS, Dimension, Evidence, Timestamp};

use super::engine::{Engine, IDS_PER_QUERY};
use crate::Result;

const PAGE: usize = 5000;
const AT_PLACES: &str = "started_at BETWEEN {first:Int64} AND {last:Int64}
    AND (started_at, digest) IN {places:Array(Tuple(Int64, UInt64))}";

/// A piece's start and the digest of its body, which are the table's key.
pub(super) type Place = (i64, u64);

#[derive(Row, Serialize, Deserialize)]
pub(super) struct Stored {
    pub started_at: i64,
    pub digest: u64,
    user: String,
    body: String,
}

impl Stored {
    pub fn of(piece: &Evidence) -> Result<Self> {
        let body = serde_json::to_string(piece)?;
        Ok(Self {
            started_at: piece.started_at().0,
            digest: digest(&body),
            user: piece.dimensions().get(&Dimension::User).cloned().unwrap_or_default(),
            body,
        })
    }

    pub fn place(&self) -> Place {
        (self.started_at, self.digest)
    }

    /// A damaged row is passed over, or it would hold up every turn that is swept with it.
    pub fn parse(&self) -> Option<(Place, Evidence)> {
        let piece = serde_json::from_str(&self.body).inspect_err(|_| {
            tracing::warn!("leaving out the damaged evidence with the digest {}", self.digest);
        });
        Some((self.place(), piece.ok()?))
    }
}

pub(super) fn digest(text: &str) -> u64 {
    Sha256::digest(text).into_iter().take(8).fold(0, |bits, byte| bits << 8 | u64::from(byte))
}

pub(super) fn lines(rows: Vec<Stored>) -> Vec<u8> {
    String::from_iter(rows.iter().flat_map(|row| [&row.body, "\n"])).into_bytes()
}

pub(super) async fn at(
    engine: &Engine,
    places: BTreeSet<Place>,
) -> Result<HashMap<Place, Evidence>> {
    let mut found = HashMap::with_capacity(places.len());
    let statement = format!("SELECT started_at, digest, '', body FROM evidence WHERE {AT_PLACES}");
    for places in Vec::from_iter(places).chunks(IDS_PER_QUERY) {
        let mut rows = bind(engine.query(&statement), places).fetch::<Stored>()?;
        while let Some(row) = rows.next().await? {
            found.extend(row.parse());
        }
    }
    Ok(found)
}

pub(super) async fn naming(engine: &Engine, user: &str) -> Result<Vec<(Place, Evidence)>> {
    let query = engine.query(
        "SELECT started_at, digest, '', body FROM evidence WHERE user = {user:String} AND user != ''",
    );
    let rows: Vec<Stored> = query.param("user", user).fetch_all().await?;
    Ok(rows.iter().filter_map(Stored::parse).collect())
}

/// Rewrites the parts that hold them, so that they leave the disk.
pub(super) async fn erase(engine: &Engine, places: BTreeSet<Place>) -> Result<()> {
    for places in Vec::from_iter(places).chunks(IDS_PER_QUERY) {
        let erasure = engine.alter("evidence", &format!("DELETE WHERE {AT_PLACES}"));
        bind(erasure, places).execute().await?;
    }
    Ok(())
}

/// `places` are in order.
fn bind(query: clickhouse::query::Query, places: &[Place]) -> clickhouse::query::Query {
    let (first, last) = (places[0].0, places[places.len() - 1].0);
    query.param("first", first).param("last", last).param("places", places)
}

/// Reads a range in pages. Each is a query of its own, so a slow reader holds nothing open.
pub(super) struct Pages {
    /// What is left of each day: the first place, and the last start.
    days: VecDeque<(Place, i64)>,
    pub about_pieces: u64,
}

impl Pages {
    pub async fn of(engine: &Engine, from: Timestamp, to: Timestamp) -> Result<Self> {
        let query = engine.query(&format!(
            "SELECT min(started_at), max(started_at), count() FROM evidence
             WHERE started_at >= {{from:Int64}} AND started_at < {{to:Int64}}
             GROUP BY intDiv(started_at, {DAY_MS}) ORDER BY 1"
        ));
        let days: Vec<(i64, i64, u64)> =
            query.param("from", from.0).param("to", to.0).fetch_all().await?;
        Ok(Self {
            about_pieces: days.iter().map(|&(.., pieces)| pieces).sum(),
            days: days.into_iter().map(|(first, last, _)| ((first, 0), last)).collect(),
        })
    }

    pub async fn next(&mut self, engine: &Engine) -> Result<Option<Vec<Stored>>> {
        let Some(((first, digest), last)) = self.days.pop_front() else { return Ok(None) };
        let query = engine.query(&format!(
            "SELECT started_at, digest, '', body FROM evidence
             WHERE started_at BETWEEN {{first:Int64}} AND {{last:Int64}}
               AND (started_at > {{first:Int64}} OR digest >= {{digest:UInt64}})
             ORDER BY started_at, digest LIMIT {PAGE}"
        ));
        let query = query.param("first", first).param("digest", digest).param("last", last);
        let mut page: Vec<Stored> = query.fetch_all().await?;
        if let Some((start, digest)) = page.get(PAGE - 1).map(Stored::place) {
            let next = digest.checked_add(1).map_or((start + 1, 0), |digest| (start, digest));
            self.days.push_front((next, last));
        }
        page.dedup_by_key(|row| row.place());
        Ok(Some(page))
    }
}
