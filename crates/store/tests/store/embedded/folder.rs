//! Opening a folder, and its limits.

use std::fs;

use tempfile::TempDir;
use tokenglass_model::{Evidence, Stage, TraceId};
use tokenglass_store::{Document, Embedded, Store, StoreError};

use super::{assert_holds, database, opened_with, span};
use crate::support::{all_turns, evidence, turn};

#[tokio::test]
async fn a_folder_serves_one_store_at_a_time_and_keeps_its_turns() {
    let (folder, first) = opened_with(evidence([turn(1)])).await;
    assert!(matches!(Embedded::open(folder.path()), Err(StoreError::InUse(_))));
    drop(first);
    assert_eq!(all_turns(&Embedded::open(folder.path()).unwrap()).await.len(), 1);
}

#[test]
fn data_of_a_newer_format_is_refused_and_left_untouched() {
    let folder = TempDir::new().unwrap();
    database(&folder).pragma_update(None, "user_version", 999).unwrap();
    let contents = || fs::read(folder.path().join("tokenglass.db")).unwrap();
    let before = contents();
    let opened = Embedded::open(folder.path());
    assert!(matches!(opened, Err(StoreError::NewerFormat { found: 999, .. })));
    assert_eq!(contents(), before);
}

#[tokio::test]
async fn a_folder_of_the_first_format_opens_whole() {
    let mut stored = evidence((1..=2100).map(|n| turn(n).visible(n).label("tag.plan", "中")));
    stored.extend(evidence([turn(7).with(|it| (it.seq, it.trace_id) = (1, TraceId::new(1)))]));
    stored.extend([1, 2].map(|trace| Evidence::Span(span(trace, 1, Stage::Llm))));

    let folder = TempDir::new().unwrap();
    let old = database(&folder);
    old.execute_batch(include_str!("../../../src/embedded/migrations/1.sql")).unwrap();
    old.execute_batch("PRAGMA user_version = 1; BEGIN; INSERT INTO documents VALUES ('mute', '7')")
        .unwrap();
    for piece in &stored {
        let insert = "INSERT INTO evidence (digest, started_at, body) VALUES (x'', 0, ?)";
        old.execute(insert, [serde_json::to_string(piece).unwrap()]).unwrap();
    }
    old.execute_batch("COMMIT").unwrap();
    drop(old);

    for _ in 0..2 {
        let store = Embedded::open(folder.path()).unwrap();
        assert_holds(&store, &stored).await;
        assert_eq!(store.document(Document::Mute).await.unwrap().unwrap(), "7");
    }
}

#[tokio::test]
async fn a_full_queue_refuses_appends_until_it_drains() {
    let (folder, store) = opened_with(Vec::new()).await;
    let flood = evidence((0..20_000).map(|_| turn(1)));
    let stalled_disk = database(&folder);
    stalled_disk.execute_batch("BEGIN IMMEDIATE").unwrap();

    let (queued, refused) = tokio::join!(biased; store.append(flood), async {
        let answer = store.append(evidence([turn(2)])).await;
        drop(stalled_disk);
        answer
    });
    assert!(matches!(refused, Err(StoreError::Overloaded)));
    queued.unwrap();
    store.append(evidence([turn(3)])).await.unwrap();
    assert_eq!(all_turns(&store).await.len(), 2);
}
