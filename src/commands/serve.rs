//! `tokenglass serve`, and the start-up that `demo` shares with it.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result};
use axum::Router;
use tokenglass_server::{Collector, Config, Watcher, only_for_readers, router};
use tokenglass_store::{Address, ClickHouse, Embedded, Pace, Store, StoreError};
use tokio::net::TcpListener;

use crate::{assets, listeners, store_url};

const DEFAULT_CONFIG: &str = "tokenglass.toml";

#[derive(clap::Args)]
pub struct Options {
    /// The folder that holds the data. The demo keeps to DIR/demo
    #[arg(long, value_name = "DIR", default_value = "tokenglass-data")]
    pub data: PathBuf,

    /// The settings [default: tokenglass.toml, where it exists]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// An address to listen on. May repeat; each serves everything
    #[arg(long, value_name = "ADDR", value_parser = listeners::parse_address,
          default_values = ["127.0.0.1:4318", "127.0.0.1:4317"])]
    listen: Vec<SocketAddr>,

    #[arg(skip)]
    clickhouse: Option<Address>,
}

/// The demo lacks this option, so that simulated turns never reach a shared store.
#[derive(clap::Args)]
pub struct WithStore {
    #[command(flatten)]
    options: Options,

    /// Keep the data in ClickHouse and not in a folder, as in http://localhost:8123/tokenglass.
    /// Credentials come from TOKENGLASS_STORE_USER and TOKENGLASS_STORE_PASSWORD
    #[arg(long, value_name = "URL", env = "TOKENGLASS_STORE", hide_env_values = true)]
    store: Option<String>,
}

pub async fn run(WithStore { mut options, store }: WithStore) -> Result<()> {
    options.clickhouse = store.as_deref().map(store_url::address).transpose()?;
    let (server, collector) = Server::open(&options)?;
    let url = server.url()?;
    let greeting = format!(
        "Dashboard   {url}/\n\
         Script tag  <script src=\"{url}/tokenglass.js\" data-app=\"my-app\"></script>"
    );
    server.run(Router::new(), Arc::new(collector), &greeting).await
}

/// A collector that has its addresses and its data, and is ready to serve.
pub struct Server {
    pub store: Arc<dyn Store>,
    /// Where the store keeps it.
    data: String,
    listeners: Vec<TcpListener>,
}

impl Server {
    pub fn open(options: &Options) -> Result<(Self, Collector)> {
        let mut config = read_config(options.config.as_deref())?;
        options.listen.iter().try_for_each(|&address| config.check_listen_address(address))?;
        let listeners =
            options.listen.iter().copied().map(listeners::bind).collect::<Result<_>>()?;
        let (store, data): (Arc<dyn Store>, _) = match &options.clickhouse {
            Some(at) => (Arc::new(ClickHouse::open(at.clone(), Pace::default())?), at.to_string()),
            None => (Arc::new(Embedded::open(&options.data)?), options.data.display().to_string()),
        };
        let server = Self { store, data, listeners };
        config.default_dashboard_url(server.url()?);
        let collector = Collector::new(server.store.clone(), config, assets::find);
        Ok((server, collector))
    }

    /// Where a browser on this machine finds the first listener.
    pub fn url(&self) -> Result<String> {
        let address = self.listeners.first().context("nothing to listen on")?.local_addr()?;
        Ok(if address.ip().is_unspecified() {
            format!("http://localhost:{}", address.port())
        } else {
            format!("http://{address}")
        })
    }

    /// Serves the collector's routes. Whatever a command adds in `extra` needs a read token.
    pub async fn run(self, extra: Router, collector: Arc<Collector>, greeting: &str) -> Result<()> {
        let routes = only_for_readers(extra, &collector).merge(router(&collector));
        let (stop, stop_alerts) = (listeners::stop_signal()?, listeners::stop_signal()?);
        let addresses =
            self.listeners.iter().map(|listener| Ok(listener.local_addr()?.to_string()));
        let addresses = addresses.collect::<Result<Vec<_>>>()?.join(", ");
        let budgets = match collector.count_budgets() {
            0 => format!("none; add [[budgets]] with preset = \"chat\" to {DEFAULT_CONFIG}"),
            count => format!("{}/budgets  ({count})", self.url()?),
        };
        let (retention, expiry) = collector.clone().start_expiring().await?;
        match collector.start_counting().await {
            Err(error @ StoreError::Unreachable(_)) => {
                eprintln!("{error}; answering 503 meanwhile")
            }
            other => other?,
        }
        println!("{greeting}\nBudgets     {budgets}");
        if let Some(retention) = retention {
            println!("Retention   data is kept {retention}");
        }
        println!("Data        {}\nListening   {addresses}", self.data);

        let watcher = Watcher::new(collector, SystemTime::now().into());
        let alerts = watcher.run(stop_alerts);
        tokio::join!(tokenglass_server::serve(self.listeners, routes, stop), alerts);
        expiry.abort();
        self.store.close().await;
        Ok(())
    }
}

fn read_config(named: Option<&Path>) -> Result<Config> {
    let environment = |variable: &str| env::var(variable).ok();
    let mut config = match named.or(Some(Path::new(DEFAULT_CONFIG)).filter(|path| path.exists())) {
        None => Config::default(),
        Some(path) => {
            let text = fs::read_to_string(path);
            let text = text.with_context(|| format!("cannot read {}", path.display()))?;
            Config::from_toml_in(&text, environment).with_context(|| path.display().to_string())?
        }
    };
    config.add_tokens_from(environment)?;
    Ok(config)
}
