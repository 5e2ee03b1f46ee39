//! The connection to ClickHouse, and the statements that differ between one server and a cluster.

use std::error::Error as _;
use std::hash::{BuildHasher, RandomState};
use std::iter::successors;
use std::time::Duration;

use clickhouse::error::Error;
use clickhouse::query::Query;
use clickhouse::{Client, RowOwned, RowWrite};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use tokio::sync::OnceCell;

use super::{Address, schema};
use crate::{Result, StoreError};

/// A server takes 128 kB in one parameter, which holds this many ids.
pub(super) const IDS_PER_QUERY: usize = 2500;

/// For what a sender or a health check waits for.
pub(super) const BRIEFLY: Duration = Duration::from_secs(10);
pub(super) const FOR_A_QUERY: Duration = Duration::from_secs(120);
pub(super) const FOR_UPKEEP: Duration = Duration::from_secs(24 * 3600);

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Older servers close a connection that has been idle for 3 s.
const IDLE_TIMEOUT: Duration = Duration::from_secs(2);

const SETTINGS: [(&str, &str); 6] = [
    // The collector groups its own inserts.
    ("async_insert", "0"),
    // An import spans many days.
    ("max_partitions_per_insert_block", "0"),
    // All versions of a row lie in one partition.
    ("do_not_merge_across_partitions_select_final", "1"),
    ("mutations_sync", "2"),
    ("cancel_http_readonly_queries_on_client_close", "1"),
    ("max_query_size", "4194304"),
];

/// A write is on most replicas before it returns, and all collectors read and write the same
/// replica of a shard, so that each sees what another has written.
const CLUSTER_SETTINGS: [(&str, &str); 9] = [
    ("distributed_foreground_insert", "1"),
    ("insert_quorum", "auto"),
    ("insert_deduplicate", "0"),
    ("load_balancing", "in_order"),
    ("prefer_localhost_replica", "0"),
    ("use_hedged_requests", "0"),
    ("max_replica_delay_for_distributed_queries", "1"),
    ("fallback_to_stale_replicas_for_distributed_queries", "0"),
    ("alter_sync", "2"),
];

pub(super) struct Engine {
    pub address: Address,
    /// Tells this collector's work from that of others. It is new at each start.
    pub collector: u64,
    /// Names no database, since there may be none yet.
    pub server: Client,
    client: Client,
    has_schema: OnceCell<()>,
}

impl Engine {
    pub fn new(address: Address) -> Result<Self> {
        let mut server = transport(&address)?.with_url(&address.origin).with_validation(false);
        if let Some(user) = &address.user {
            server = server.with_user(user);
        }
        if let Some(password) = &address.password {
            server = server.with_password(password);
        }
        let of_cluster = CLUSTER_SETTINGS.iter().filter(|_| address.cluster.is_some());
        for &(name, value) in SETTINGS.iter().chain(of_cluster) {
            server.set_setting(name, value);
        }
        let client = server.clone().with_database(&address.database);
        Ok(Self { address, collector: random(), server, client, has_schema: OnceCell::new() })
    }

    /// Does `work` once the schema is in place, and gives up on a server that has gone silent.
    pub async fn within<T>(
        &self,
        patience: Duration,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let prepared = async {
            self.has_schema.get_or_try_init(|| Box::pin(schema::prepare(self))).await?;
            work.await
        };
        tokio::time::timeout(patience, prepared).await.unwrap_or_else(|_| {
            let seconds = patience.as_secs();
            Err(StoreError::Unreachable(format!("ClickHouse gave no answer in {seconds} s")))
        })
    }

    pub fn query(&self, statement: &str) -> Query {
        self.client.query_raw(statement)
    }

    pub async fn insert<T: RowOwned + RowWrite>(&self, table: &str, rows: &[T]) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut insert = self.client.insert::<T>(table).await?;
        for row in rows {
            insert.write(row).await?;
        }
        Ok(insert.end().await?)
    }

    pub async fn insert_encoded(&self, statement: &str, rows: Vec<u8>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut insert = self.client.insert_formatted_with(statement);
        insert.send(rows.into()).await?;
        Ok(insert.end().await?)
    }

    /// Changes the tables that hold the rows of `table`, and returns when all have changed.
    pub fn alter(&self, table: &str, change: &str) -> Query {
        self.query(&format!("ALTER TABLE {} {change}", schema::holders(&self.address, table)))
    }

    /// Hides rows without rewriting their parts. Merges remove them later.
    pub fn mask(&self, table: &str, condition: &str) -> Query {
        let holders = schema::holders(&self.address, table);
        self.query(&format!("DELETE FROM {holders} WHERE {condition}"))
    }
}

/// The crate's own transport panics on a system without root certificates, even for plain HTTP.
fn transport(address: &Address) -> Result<Client> {
    let mut tcp = HttpConnector::new();
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    tcp.enforce_http(false);
    let mut pool = hyper_util::client::legacy::Client::builder(TokioExecutor::new());
    pool.pool_idle_timeout(IDLE_TIMEOUT);
    if !address.origin.starts_with("https:") {
        return Ok(Client::with_http_client(pool.build(tcp)));
    }
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let provider = rustls::crypto::ring::default_provider();
    let tls =
        HttpsConnectorBuilder::new().with_provider_and_native_roots(provider).map_err(|error| {
            StoreError::Database(format!("{error}; SSL_CERT_FILE may name a file of them"))
        })?;
    Ok(Client::with_http_client(pool.build(tls.https_only().enable_http1().wrap_connector(tcp))))
}

pub(super) fn random() -> u64 {
    RandomState::new().hash_one(())
}

/// Keeps long work off the async threads.
pub(super) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| StoreError::Database(error.to_string()))
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        match error {
            Error::Network(_) => {
                let cause = successors(error.source(), |&cause| cause.source()).last();
                Self::Unreachable(format!("ClickHouse: {}", cause.unwrap_or(&error)))
            }
            // Its text can name the account and hosts, and some routes that fail with it are public.
            Error::BadResponse(text) => {
                let line: String = text.chars().take(400).collect();
                tracing::warn!("ClickHouse's address answered {line:?}");
                // The engine's own refusals have a code. Any other is from a proxy in front of it.
                match text.split_once("Code: ") {
                    Some((_, rest)) => {
                        let code: String = rest.chars().take_while(char::is_ascii_digit).collect();
                        Self::Database(format!("ClickHouse gave the code {code}; the log has more"))
                    }
                    None => Self::Unreachable("the answer is not ClickHouse's".into()),
                }
            }
            other => Self::Database(format!("ClickHouse: {other}")),
        }
    }
}
