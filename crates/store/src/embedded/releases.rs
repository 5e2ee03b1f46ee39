//! When each release was first seen. A small table, so that a chart need not scan all history.

use std::collections::HashSet;

use rusqlite::{Connection, params};
use tokenglass_model::{Dimension, Timestamp, Turn};

use crate::{Release, Result, Selection};

/// What a release is known by, in the order of the table's columns.
const KEY: [Dimension; 4] =
    [Dimension::Source, Dimension::App, Dimension::Environment, Dimension::Release];

pub(super) fn note(db: &Connection, turn: &Turn) -> Result<()> {
    if turn.dimensions.contains_key(&Dimension::Release) {
        let [source, app, environment, name] =
            KEY.map(|dimension| turn.dimensions.get(&dimension).map_or("", String::as_str));
        db.prepare_cached(
            "INSERT INTO releases VALUES (?, ?, ?, ?, ?) ON CONFLICT
             DO UPDATE SET first_seen = excluded.first_seen WHERE excluded.first_seen < first_seen",
        )?
        .execute(params![source, app, environment, name, turn.started_at.0])?;
    }
    Ok(())
}

/// Forgets releases that no turn has any more.
pub(super) fn remake(db: &Connection) -> Result<()> {
    Ok(db.execute_batch(
        "DELETE FROM releases;
         INSERT INTO releases
         SELECT source, ifnull(dimensions ->> 'app', ''), ifnull(dimensions ->> 'environment', ''),
                dimensions ->> 'release' AS name, min(started_at)
         FROM turns WHERE name NOTNULL GROUP BY 1, 2, 3, 4",
    )?)
}

pub(super) fn list(db: &Connection, selection: &Selection) -> Result<Vec<Release>> {
    let mut query = db.prepare_cached(
        "SELECT source, app, environment, name, first_seen FROM releases
         ORDER BY first_seen, name",
    )?;
    let mut rows = query.query([])?;
    let (mut seen, mut releases) = (HashSet::new(), Vec::new());
    while let Some(row) = rows.next()? {
        let labels: [String; 4] = [row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?];
        let passes = KEY.iter().zip(&labels).all(|(dimension, label)| {
            selection.filters.get(dimension).is_none_or(|allowed| allowed.contains(label))
        });
        let ([_, app, _, name], first_seen) = (labels, Timestamp(row.get(4)?));
        if passes
            && seen.insert((app.clone(), name.clone()))
            && (selection.from..selection.to).contains(&first_seen)
        {
            releases.push(Release {
                name,
                app: Some(app).filter(|app| !app.is_empty()),
                first_seen,
            });
        }
    }
    Ok(releases)
}
