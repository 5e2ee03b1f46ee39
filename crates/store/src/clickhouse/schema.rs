//! The tables, on one server or on a cluster, and bringing them up to date.

use tokenglass_model::{DAY_MS, Dimension, Metric};

use super::engine::Engine;
use super::{Address, sightings, state};
use crate::{Result, StoreError};

/// A new metric or dimension needs no new format: its column is added at the start.
const FORMAT: u64 = 1;

/// Each partition of the outline is one more place to look every id up in, so they are long.
pub(super) const OUTLINE_PARTITION_MS: i64 = 30 * DAY_MS;

/// By default, an insert returns before it is on the disk, and a merge drops its sources likewise.
const DURABLE: &str =
    "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1";

struct Table {
    name: &'static str,
    columns: Vec<String>,
    family: &'static str,
    /// The column whose greatest value wins, among rows with one key.
    version: Option<&'static str>,
    layout: String,
    /// Rows with one key lie on one shard.
    shard_by: &'static str,
}

fn tables() -> [Table; 6] {
    let owned = |columns: &[&str]| Vec::from_iter(columns.iter().map(|&column| column.to_owned()));
    let started_at = "started_at Int64 CODEC(Delta, ZSTD)";
    let by_day = format!("PARTITION BY intDiv(started_at, {DAY_MS})");
    let of_turns = [
        "id UInt128",
        started_at,
        "version UInt128 CODEC(ZSTD)",
        "is_gone Bool",
        "tags Map(LowCardinality(String), LowCardinality(String)) CODEC(ZSTD)",
    ];
    [
        Table {
            name: "state",
            columns: owned(&["name String", "version UInt64", "body String"]),
            family: "Replacing",
            version: Some("version"),
            layout: format!("ORDER BY name\nSETTINGS {DURABLE}"),
            shard_by: "cityHash64(name)",
        },
        Table {
            name: "evidence",
            columns: owned(&[
                started_at,
                "digest UInt64",
                "user String CODEC(ZSTD)",
                "body String CODEC(ZSTD(3))",
            ]),
            family: "Replacing",
            version: None,
            layout: format!(
                "{by_day}\nORDER BY (started_at, digest)\n\
                 SETTINGS {DURABLE}, index_granularity = 512"
            ),
            shard_by: "digest",
        },
        Table {
            name: "outline",
            columns: owned(&[
                "key UInt128",
                "kind Enum8('report' = 1, 'span' = 2, 'link' = 3, 'placed' = 4, 'origin' = 5)",
                "span_id UInt64",
                "other UInt128",
                "digest UInt64",
                started_at,
                "parent_id UInt64",
                "seq UInt32",
                "is_voice Bool",
            ]),
            family: "Replacing",
            version: None,
            layout: format!(
                "PARTITION BY intDiv(started_at, {OUTLINE_PARTITION_MS})\nPRIMARY KEY (key, kind)\n\
                 ORDER BY (key, kind, span_id, other, digest, started_at)\n\
                 SETTINGS {DURABLE}, index_granularity = 512, min_compress_block_size = 4096"
            ),
            shard_by: "cityHash64(key)",
        },
        Table {
            name: "work",
            columns: owned(&[
                "id UInt64",
                "is_done UInt8",
                "collector UInt64",
                "size UInt64",
                "turns Array(UInt128)",
                "spans Array(Tuple(UInt128, UInt64))",
                "at DateTime64(3) DEFAULT now64(3)",
            ]),
            family: "Replacing",
            version: Some("is_done"),
            layout: format!(
                "ORDER BY id\nTTL toDateTime(at) + INTERVAL 1 HOUR WHERE is_done = 1\n\
                 SETTINGS {DURABLE}"
            ),
            shard_by: "id",
        },
        Table {
            name: "turns",
            columns: owned(&of_turns).into_iter().chain(catalogue().map(|(_, it)| it)).collect(),
            family: "Replacing",
            version: Some("version"),
            layout: format!("{by_day}\nORDER BY (started_at, id)\nSETTINGS {DURABLE}"),
            shard_by: "cityHash64(id)",
        },
        Table {
            name: "sightings",
            columns: owned(&[
                "day Int64",
                "epoch UInt32",
                "source String",
                "app String",
                "environment String",
                "release String",
                "first_seen SimpleAggregateFunction(min, Int64)",
                "tag_names SimpleAggregateFunction(groupUniqArrayArray, Array(String))",
            ]),
            family: "Aggregating",
            version: None,
            layout: format!(
                "ORDER BY (day, epoch, source, app, environment, release)\nSETTINGS {DURABLE}"
            ),
            shard_by: "day",
        },
    ]
}

/// The name and the definition of each column of `turns` that the catalogue gives it.
pub(super) fn catalogue() -> impl Iterator<Item = (&'static str, String)> {
    let labels = Dimension::BUILT_IN.iter().map(|dimension| {
        let is_varied = dimension.is_identifier();
        (dimension.name(), if is_varied { "String" } else { "LowCardinality(String)" })
    });
    let figures = Metric::ALL.iter().map(|metric| (metric.name(), "Nullable(Float64)"));
    labels.chain(figures).map(|(name, kind)| (name, format!("`{name}` {kind} CODEC(ZSTD)")))
}

fn on_cluster(address: &Address) -> String {
    address.cluster.as_ref().map_or(String::new(), |cluster| format!(" ON CLUSTER `{cluster}`"))
}

/// The table that has the rows. On a cluster, `table` itself only spreads queries over these.
fn holder(address: &Address, table: &str) -> String {
    let suffix = if address.cluster.is_some() { "_local" } else { "" };
    format!("`{}`.{table}{suffix}", address.database)
}

/// As the target of a statement that changes every holder.
pub(super) fn holders(address: &Address, table: &str) -> String {
    holder(address, table) + &on_cluster(address)
}

/// Everything but the database itself. Each may be repeated, also by several collectors at once.
pub(super) fn statements(address: &Address) -> Vec<String> {
    let (database, on_cluster) = (&address.database, on_cluster(address));
    let mut statements = Vec::new();
    for Table { name, columns, family, version, layout, shard_by } in tables() {
        let (columns, mut engine) = (columns.join(",\n    "), format!("{family}MergeTree"));
        let mut arguments = Vec::from_iter(version.map(str::to_owned));
        if address.cluster.is_some() {
            engine.insert_str(0, "Replicated");
            let place = format!("'/clickhouse/tables/{{shard}}/{database}/{name}', '{{replica}}'");
            arguments.insert(0, place);
        }
        statements.push(format!(
            "CREATE TABLE IF NOT EXISTS {} (\n    {columns}\n)\nENGINE = {engine}({})\n{layout}",
            holders(address, name),
            arguments.join(", "),
        ));
        statements.extend(address.cluster.iter().map(|cluster| {
            format!(
                "CREATE TABLE IF NOT EXISTS `{database}`.{name}{on_cluster} AS {}\n\
                 ENGINE = Distributed('{cluster}', '{database}', '{name}_local', {shard_by})",
                holder(address, name),
            )
        }));
    }
    statements.push(format!(
        "CREATE MATERIALIZED VIEW IF NOT EXISTS `{database}`.turns_to_sightings{on_cluster}\n\
         TO {} AS\n{}",
        holder(address, "sightings"),
        sightings::of_turns("bitShiftRight(version, 96)", &holder(address, "turns"), "true"),
    ));
    statements
}

/// Creates and changes only what is missing, so that an account needs no more rights than that.
pub(super) async fn prepare(engine: &Engine) -> Result<()> {
    let address = &engine.address;
    let about = |statement| engine.server.query_raw(statement).param("name", &address.database);
    let databases = about("SELECT name FROM system.databases WHERE name = {name:String}");
    if databases.fetch_all::<String>().await?.is_empty() {
        let (database, on_cluster) = (&address.database, on_cluster(address));
        let create = format!("CREATE DATABASE IF NOT EXISTS `{database}`{on_cluster}");
        engine.server.query_raw(&create).execute().await?;
    }

    let columns = |table| {
        about(
            "SELECT name FROM system.columns
             WHERE database = {name:String} AND table = {table:String}",
        )
        .param("table", table)
        .fetch_all::<String>()
    };
    let is_new = columns("state").await?.is_empty();
    let found = if is_new { 0 } else { state::version(engine, state::FORMAT).await? };
    if found > FORMAT {
        return Err(StoreError::NewerFormat { found: found as usize, known: FORMAT as usize });
    }
    if found < FORMAT {
        for statement in statements(address) {
            engine.query(&statement).execute().await?;
        }
        state::set(engine, state::FORMAT, FORMAT, String::new()).await?;
    }

    let present = columns("turns").await?;
    let missing: Vec<String> = catalogue()
        .filter(|(name, _)| !present.iter().any(|column| column == name))
        .map(|(_, definition)| format!("ADD COLUMN IF NOT EXISTS {definition}"))
        .collect();
    if !missing.is_empty() {
        let additions = missing.join(", ");
        engine.alter("turns", &additions).execute().await?;
        if address.cluster.is_some() {
            let (database, on_cluster) = (&address.database, on_cluster(address));
            let spreader = format!("ALTER TABLE `{database}`.turns{on_cluster} {additions}");
            engine.query(&spreader).execute().await?;
        }
    }
    Ok(())
}
