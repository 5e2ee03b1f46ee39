//! Ends a rebuild by removing the derived rows that no evidence stands behind.

use rusqlite::Connection;

use super::sql::Blob;
use super::{assembly, releases};
use crate::Result;

pub(super) fn remove(db: &Connection) -> Result<()> {
    // Every trace that has spans was just remade, so the server turns that remain here are right.
    db.execute_batch(
        "DELETE FROM links WHERE NOT EXISTS (SELECT 1 FROM evidence WHERE turn_id = links.turn_id);
         DELETE FROM server_turns WHERE NOT EXISTS (SELECT 1 FROM evidence
             WHERE trace_id = server_turns.trace_id AND span_id IS NOT NULL);
         DELETE FROM conversations WHERE NOT EXISTS (SELECT 1 FROM evidence
             WHERE trace_id = conversations.trace_id AND span_id IS NOT NULL AND is_exchange);",
    )?;
    let mut unreported = db.prepare(
        "SELECT rowid, id FROM turns
         WHERE NOT EXISTS (SELECT 1 FROM evidence WHERE turn_id = turns.id)
           AND id NOT IN (SELECT turn_id FROM server_turns)",
    )?;
    let suspects: Vec<(i64, Option<Blob<_>>)> = unreported
        .query_map([], |row| Ok((row.get(0)?, row.get(1).ok())))?
        .collect::<Result<_, _>>()?;
    for (row, id) in suspects {
        // Assembly has the last word on what is a turn. A damaged id is none.
        if id.map_or(Ok(None), |Blob(id)| assembly::detail(db, id))?.is_none() {
            db.prepare_cached("DELETE FROM turns WHERE rowid = ?")?.execute([row])?;
        }
    }
    releases::remake(db)?;
    Ok(db.execute_batch(
        r#"DELETE FROM tags WHERE NOT EXISTS
               (SELECT 1 FROM turns WHERE dimensions ->> ('$."' || tags.name || '"') NOTNULL);
           UPDATE revision SET number = number + 1;"#,
    )?)
}
