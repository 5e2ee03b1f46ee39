//! `tokenglass rebuild`

use std::fs;

use tempfile::TempDir;

use crate::support::{Running, failure, tokenglass};

#[tokio::test]
async fn rebuild_tells_how_many_turns_there_are_and_changes_none() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve"]);
    for number in [1, 2] {
        collector.api().send_turn(number).await.unwrap();
    }
    let before = collector.api().query("turns").await;

    let mut rebuild = tokenglass(&folder, &["rebuild", "--collector", &collector.urls[0]]);
    let output = rebuild.output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"Rebuilt 2 turns.\n"[..]));
    assert_eq!(collector.api().query("turns").await, before);
}

#[test]
fn rebuild_needs_an_admin_token_where_there_are_tokens() {
    let folder = TempDir::new().unwrap();
    let config = "access.admin_tokens = ['admin-token-0123456789']";
    fs::write(folder.path().join("own.toml"), config).unwrap();
    let collector = Running::start(&folder, &["serve", "--config", "own.toml"]);
    let rebuild = || tokenglass(&folder, &["rebuild", "--collector", &collector.urls[0]]);

    assert!(failure(rebuild()).contains("needs an admin token"));
    let output = rebuild().env("TOKENGLASS_TOKEN", "admin-token-0123456789").output().unwrap();
    assert!(output.status.success());
}
