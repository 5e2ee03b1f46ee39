//! The data folder and the database in it.

use std::path::Path;

use rusqlite::Connection;
use tempfile::TempDir;
use tokenglass_store::{Embedded, Store, StoreError};

use crate::support::{all_turns, evidence, store_with, turn};

fn database(folder: impl AsRef<Path>) -> Connection {
    Connection::open(folder.as_ref().join("tokenglass.db")).unwrap()
}

#[tokio::test]
async fn rebuild_undoes_any_damage_to_the_derived_rows() {
    let store = store_with((1..=3).map(|n| turn(n).visible(n).label("tag.plan", "pro"))).await;
    let intact = (all_turns(&*store).await, store.tags().await.unwrap());
    for damage in [
        "DELETE FROM turns",
        "UPDATE turns SET metrics = jsonb('{}'), started_at = 7",
        "UPDATE turns SET dimensions = x'ff', outcome = 'lost'",
        "UPDATE turns SET id = unhex(printf('%032x', 99)) WHERE started_at = 1000",
        "UPDATE turns SET id = x'00' WHERE started_at = 1000",
        "UPDATE tags SET name = 'tag.never_sent'",
    ] {
        assert!(database(&store.folder).execute(damage, []).unwrap() > 0, "{damage}");
        assert_eq!(store.rebuild().await.unwrap(), 3, "{damage}");
        assert_eq!((all_turns(&*store).await, store.tags().await.unwrap()), intact, "{damage}");
    }
}

#[tokio::test]
async fn rebuild_covers_every_batch_and_keeps_what_arrives_meanwhile() {
    let store = store_with((1..=4100).map(turn)).await;
    database(&store.folder).execute("DELETE FROM turns", []).unwrap();
    let (rebuilt, appended) = tokio::join!(store.rebuild(), store.append(evidence([turn(4101)])));
    appended.unwrap();
    assert_eq!(rebuilt.unwrap(), 4101);
}

#[tokio::test]
async fn a_folder_serves_one_store_at_a_time_and_keeps_its_turns() {
    let folder = TempDir::new().unwrap();
    let first = Embedded::open(folder.path()).unwrap();
    first.append(evidence([turn(1)])).await.unwrap();
    assert!(matches!(Embedded::open(folder.path()), Err(StoreError::InUse(_))));

    first.close().await;
    drop(first);
    assert_eq!(all_turns(&Embedded::open(folder.path()).unwrap()).await.len(), 1);
}

#[test]
fn data_of_a_newer_format_is_refused_and_left_untouched() {
    let folder = TempDir::new().unwrap();
    database(&folder).pragma_update(None, "user_version", 999).unwrap();
    let contents = || std::fs::read(folder.path().join("tokenglass.db")).unwrap();
    let before = contents();
    let opened = Embedded::open(folder.path());
    assert!(matches!(opened, Err(StoreError::NewerFormat { found: 999, .. })));
    assert_eq!(contents(), before);
}

#[tokio::test]
async fn a_full_queue_refuses_appends_until_it_drains() {
    let store = store_with([]).await;
    let flood = evidence((0..20_000).map(|_| turn(1)));
    let stalled_disk = database(&store.folder);
    stalled_disk.execute_batch("BEGIN IMMEDIATE").unwrap();

    let (queued, refused) = tokio::join!(biased; store.append(flood), async {
        let answer = store.append(evidence([turn(2)])).await;
        drop(stalled_disk);
        answer
    });
    assert!(matches!(refused, Err(StoreError::Overloaded)));
    queued.unwrap();
    store.append(evidence([turn(3)])).await.unwrap();
    assert_eq!(all_turns(&*store).await.len(), 2);
}
