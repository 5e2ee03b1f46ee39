//! Several collectors on one ClickHouse, and its schema.

use std::sync::Arc;
use std::{env, fs};

use tokenglass_model::{DAY_MS, Evidence, Stage, Timestamp, TraceId};
use tokenglass_store::{Address, BadAddress, ClickHouse, Document, Forgotten, Store, StoreError};

use crate::any_order::steps;
use crate::clickhouse_server::{new_database, origin};
use crate::support::{address, all_turns, assert_holds, collector, evidence, span, turn};

fn engine(database: &str) -> ::clickhouse::Client {
    let Address { user, password, .. } = address(database);
    let client = ::clickhouse::Client::default().with_url(origin()).with_database(database);
    client.with_user(user.unwrap_or("default".into())).with_password(password.unwrap_or_default())
}

async fn run(database: &str, statement: &str) {
    engine(database).query_raw(statement).execute().await.unwrap();
}

async fn count(database: &str, rows: &str) -> u64 {
    engine(database).query_raw(&format!("SELECT count() FROM {rows}")).fetch_one().await.unwrap()
}

async fn holding(pieces: &[Evidence]) -> (String, ClickHouse) {
    let database = new_database();
    let store = collector(&database);
    store.append(pieces.to_vec()).await.unwrap();
    store.catch_up().await.unwrap();
    (database, store)
}

fn joined_and_alone() -> Vec<Evidence> {
    let joined = turn(1).visible(5).with(|report| report.trace_id = TraceId::new(1));
    [evidence([joined]), vec![span(1, 1, Stage::Llm), span(2, 1, Stage::Llm)]].concat()
}

#[tokio::test]
async fn collectors_that_race_over_the_same_traces_end_with_the_assembled_turns() {
    let (database, steps) = (new_database(), Arc::new(steps(150)));
    // They race to create the schema too.
    let racers = Vec::from_iter((0..3).map(|number| {
        let (store, steps) = (collector(&database), steps.clone());
        tokio::spawn(async move {
            for pieces in steps.iter().skip(number).step_by(3) {
                store.append(pieces.clone()).await.unwrap();
                store.catch_up().await.unwrap();
            }
        })
    }));
    for racer in racers {
        racer.await.unwrap();
    }
    assert_holds(&collector(&database), &steps.concat()).await;
}

#[tokio::test]
async fn rows_that_a_slow_collector_writes_late_change_nothing() {
    let pieces = joined_and_alone();
    let (database, store) = holding(&pieces[1..]).await;
    run(&database, "CREATE TABLE late ENGINE = Memory AS SELECT * FROM turns").await;
    store.append(pieces[..1].to_vec()).await.unwrap();
    store.catch_up().await.unwrap();
    run(&database, "INSERT INTO turns SELECT * FROM late").await;
    assert_holds(&store, &pieces).await;
}

#[tokio::test]
async fn a_forgotten_user_is_in_no_row_and_no_late_row_brings_them_back() {
    let (database, store) = holding(&evidence([turn(1).label("user", "ada"), turn(2)])).await;
    run(&database, "CREATE TABLE late ENGINE = Memory AS SELECT * FROM turns").await;
    store.forget("ada".into()).await.unwrap();
    for rows in ["turns WHERE user = 'ada'", "evidence WHERE body LIKE '%ada%'"] {
        assert_eq!(count(&database, &format!("{rows} SETTINGS apply_deleted_mask = 0")).await, 0);
    }
    run(&database, "INSERT INTO turns SELECT * FROM late").await;
    assert_holds(&store, &evidence([turn(2)])).await;
}

#[tokio::test]
async fn rebuild_undoes_any_damage_to_the_derived_tables_and_passes_over_damaged_evidence() {
    let pieces = joined_and_alone();
    let (database, store) = holding(&pieces).await;
    for damage in [
        "INSERT INTO turns SELECT * REPLACE (7 AS started_at, map('tag.x', 'y') AS tags) FROM turns",
        "INSERT INTO turns SELECT * REPLACE (version + 9 AS version, 'lost' AS outcome) FROM turns",
        "TRUNCATE TABLE outline",
        "INSERT INTO evidence VALUES (1000, 1, '', '{')",
    ] {
        run(&database, damage).await;
    }
    assert_eq!(store.rebuild().await.unwrap(), 2);
    assert_holds(&store, &pieces).await;
    assert_eq!(store.tags().await.unwrap(), []);
}

#[tokio::test]
async fn evidence_from_before_the_cutoff_makes_no_partitions() {
    let (database, store) = holding(&[]).await;
    store.expire(Timestamp(500 * DAY_MS)).await.unwrap();
    store.append(evidence((1..=500).map(|day| turn(day).on_day(day.into())))).await.unwrap();
    assert_eq!(count(&database, "evidence").await, 1);

    // The retention may have been raised, for an import.
    store.save_document(Document::Retention, "{}".into()).await.unwrap();
    store.append(evidence((1..=4).map(|day| turn(day).on_day(day.into())))).await.unwrap();
    assert_eq!(count(&database, "evidence").await, 5);
}

#[tokio::test]
async fn a_deletion_that_failed_midway_is_finished_by_the_next() {
    let hers = turn(1).label("user", "ada").with(|report| report.trace_id = TraceId::new(1));
    let (database, store) = holding(&evidence([hers, turn(2)])).await;
    // As an earlier release might have written it, under a digest that today's JSON does not have.
    let copy = "INSERT INTO evidence SELECT * REPLACE (1 AS digest, concat(body, ' ') AS body)
                FROM evidence WHERE user = 'ada'";
    run(&database, copy).await;

    run(&database, "RENAME TABLE sightings TO away").await;
    assert!(store.forget("ada".into()).await.is_err());
    run(&database, "RENAME TABLE away TO sightings").await;
    assert_eq!(store.forget("ada".into()).await.unwrap(), Forgotten { turns: 1, pieces: 2 });
    assert_holds(&store, &evidence([turn(2)])).await;
    assert_eq!(count(&database, "evidence").await, 1);
}

#[tokio::test]
async fn missing_columns_are_added_and_a_newer_format_is_refused() {
    let (database, _) = holding(&evidence([turn(1)])).await;
    run(&database, "ALTER TABLE turns DROP COLUMN `gap.p95`, DROP COLUMN gpu").await;
    assert_eq!(all_turns(&collector(&database)).await.len(), 1);

    run(&database, "INSERT INTO state VALUES ('format', 999, '')").await;
    let newer = collector(&database);
    assert!(matches!(newer.overview().await, Err(StoreError::NewerFormat { found: 999, .. })));
    assert!(newer.append(evidence([turn(2)])).await.is_err());
    assert_eq!(count(&database, "evidence").await, 1);
}

#[tokio::test]
async fn the_schema_of_a_cluster_parses_and_is_the_one_in_the_docs() {
    let statements = ClickHouse::schema(&"http://host/tokenglass?cluster=main".parse().unwrap());
    for statement in &statements {
        let parsing = engine("default").query_raw("SELECT formatQuery({statement:String})");
        parsing.param("statement", statement).execute().await.unwrap();
    }
    let page = format!(
        "-- What `--store http://HOST/tokenglass?cluster=main` creates. See clickhouse.md.\n\
         -- Generated: UPDATE_DOCS=1 cargo test --workspace --test store schema_of_a_cluster\n\n\
         CREATE DATABASE IF NOT EXISTS `tokenglass` ON CLUSTER `main`;\n\n{};\n",
        statements.join(";\n\n")
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/clickhouse-cluster.sql");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "run this test with UPDATE_DOCS=1");
}

#[test]
fn an_address_has_a_default_database_and_takes_no_credentials() {
    let shown = |url: &str| url.parse::<Address>().map(|address| address.to_string());
    assert_eq!(shown("HTTPS://Host:8443"), Ok("https://host:8443/tokenglass".into()));
    assert_eq!(shown("http://[::1]/a-b/?cluster=c"), Ok("http://[::1]/a-b?cluster=c".into()));
    for (url, fault) in [
        ("localhost:8123", BadAddress::NotHttp),
        ("clickhouse://host:9000", BadAddress::NotHttp),
        ("http://:secret@host", BadAddress::HasCredentials),
        ("http://host?password=secret", BadAddress::HasCredentials),
        ("http://host?database=a", BadAddress::UnknownOption),
        ("http://host/a`b", BadAddress::BadName("database")),
        ("http://host?cluster=a'b", BadAddress::BadName("cluster")),
    ] {
        assert_eq!(shown(url), Err(fault), "{url}");
    }
}
