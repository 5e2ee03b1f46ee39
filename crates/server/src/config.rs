//! The settings in `tokenglass.toml`.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::num::NonZeroU32;

use axum::http::HeaderName;
use serde::{Deserialize, Deserializer, de};
use tokenglass_analysis::budgets::ScopedBudget;
use toml::Spanned;

use crate::access::{Token, Tokens};
use crate::alerts::{AlertConfig, Receiver, ReceiverEntry};
use crate::beacons::OriginPattern;
use crate::budgets::{self, BudgetEntry};
use crate::retention::RetentionConfig;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("line {line}, column {column}: {cause}")]
    File { line: usize, column: usize, cause: String },
    #[error("{variable}: {cause}")]
    Environment { variable: &'static str, cause: &'static str },
    #[error(
        "listening on {0} would open the dashboard to the network; first set read_tokens under \
         [access] in the config file, or TOKENGLASS_READ_TOKENS"
    )]
    OpenToNetwork(SocketAddr),
}

impl ConfigError {
    /// Says where the mistake is and never what stands there, since that may be a token.
    fn in_file(text: &str, error: &toml::de::Error) -> Self {
        let cause = match error.message().rsplit_once(", expected ") {
            Some((found, expected)) => {
                let unquoted = found.split([':', '`', '"']).next().unwrap_or("").trim_end();
                format!("{unquoted}; expected {expected}")
            }
            None => error.message().to_owned(),
        };
        Self::at(text, Mistake { offset: error.span().map_or(0, |span| span.start), cause })
    }

    fn at(text: &str, Mistake { offset, cause }: Mistake) -> Self {
        let before = text.get(..offset).unwrap_or("");
        Self::File {
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|&letter| letter != '\n').count() + 1,
            cause,
        }
    }
}

/// A setting that is good TOML and still wrong.
pub(crate) struct Mistake {
    offset: usize,
    cause: String,
}

impl Mistake {
    pub fn at<T>(setting: &Spanned<T>, cause: impl ToString) -> Self {
        Self { offset: setting.span().start, cause: cause.to_string() }
    }
}

#[derive(Debug, Default)]
pub struct Config {
    pub(crate) access: Tokens,
    pub(crate) beacons: BeaconConfig,
    pub(crate) dashboard: DashboardConfig,
    pub(crate) retention: RetentionConfig,
    pub(crate) alerts: AlertConfig,
    pub(crate) receivers: BTreeMap<String, Receiver>,
    pub(crate) budgets: Vec<ScopedBudget>,
}

/// The settings as they are written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    access: Tokens,
    beacons: BeaconConfig,
    dashboard: DashboardConfig,
    retention: RetentionConfig,
    alerts: AlertConfig,
    receivers: BTreeMap<Spanned<String>, ReceiverEntry>,
    budgets: Vec<Spanned<BudgetEntry>>,
}

pub(crate) type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

impl File {
    fn resolve(self, environment: Environment) -> Result<Config, Mistake> {
        let Self { access, beacons, dashboard, retention, alerts, receivers, budgets } = self;
        let receivers = (receivers.into_iter())
            .map(|(name, entry)| Ok((name.get_ref().clone(), entry.resolve(&name, environment)?)))
            .collect::<Result<BTreeMap<_, _>, _>>()?;
        let names: Vec<&str> = receivers.keys().map(String::as_str).collect();
        let budgets = budgets::resolve(&budgets, &names)?;
        Ok(Config { access, beacons, dashboard, retention, alerts, receivers, budgets })
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DashboardConfig {
    pub trace_url: Option<TraceUrl>,
    pub url: Option<DashboardUrl>,
}

/// Where people find the dashboard, without a closing slash.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct DashboardUrl(pub String);

impl TryFrom<String> for DashboardUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let endpoint = text.parse::<tokenglass_client::Endpoint>();
        let endpoint = endpoint.map_err(|_| "expected a URL such as https://glass.shop.example")?;
        Ok(Self(endpoint.to_string()))
    }
}

/// The dashboard makes a link of it, so it must not be able to run a script.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct TraceUrl(pub String);

impl TryFrom<String> for TraceUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_web = text.starts_with("http://") || text.starts_with("https://");
        if is_web && text.contains("{trace_id}") && url::Url::parse(&text).is_ok() {
            Ok(Self(text))
        } else {
            Err("expected an http or https URL such as https://jaeger.example/trace/{trace_id}")
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BeaconConfig {
    /// Where absent, only pages on localhost may send.
    pub allowed_origins: Option<Vec<OriginPattern>>,
    #[serde(deserialize_with = "header_name")]
    pub client_address_header: Option<String>,
    #[serde(deserialize_with = "header_name")]
    pub region_header: Option<String>,
    /// For each client address.
    pub turns_per_second: NonZeroU32,
}

/// A name that no header can have would turn its setting off without a word.
fn header_name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let name = HeaderName::try_from(String::deserialize(value)?);
    let name = name.map_err(|_| de::Error::custom("not a header name such as x-forwarded-for"))?;
    Ok(Some(name.to_string()))
}

impl Default for BeaconConfig {
    fn default() -> Self {
        Self {
            allowed_origins: None,
            client_address_header: None,
            region_header: None,
            turns_per_second: const { NonZeroU32::new(100).unwrap() },
        }
    }
}

impl Config {
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
        Self::from_toml_in(text, |_| None)
    }

    /// Receivers may name variables of `environment`, which keeps their secrets out of the file.
    pub fn from_toml_in(
        text: &str,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, ConfigError> {
        let file: File =
            toml::from_str(text).map_err(|error| ConfigError::in_file(text, &error))?;
        file.resolve(&environment).map_err(|mistake| ConfigError::at(text, mistake))
    }

    /// Has links in alerts lead to `url`, unless the file names the dashboard's address.
    pub fn default_dashboard_url(&mut self, url: String) {
        self.dashboard.url.get_or_insert(DashboardUrl(url));
    }

    /// Adds the comma-separated tokens in the environment, which keeps them out of files.
    pub fn add_tokens_from(
        &mut self,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<(), ConfigError> {
        for (variable, tokens) in [
            ("TOKENGLASS_READ_TOKENS", &mut self.access.read_tokens),
            ("TOKENGLASS_INGEST_TOKENS", &mut self.access.ingest_tokens),
            ("TOKENGLASS_ADMIN_TOKENS", &mut self.access.admin_tokens),
        ] {
            let list = environment(variable).unwrap_or_default();
            for text in list.split(',').map(str::trim).filter(|text| !text.is_empty()) {
                let token = Token::try_from(text.to_owned());
                tokens.push(token.map_err(|cause| ConfigError::Environment { variable, cause })?);
            }
        }
        Ok(())
    }

    pub fn check_listen_address(&self, address: SocketAddr) -> Result<(), ConfigError> {
        if address.ip().to_canonical().is_loopback() || self.access.are_configured() {
            Ok(())
        } else {
            Err(ConfigError::OpenToNetwork(address))
        }
    }
}
