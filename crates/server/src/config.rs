//! The settings in `tokenglass.toml`.

use std::net::SocketAddr;
use std::num::NonZeroU32;

use serde::Deserialize;

use crate::access::{Token, Tokens};
use crate::beacons::OriginPattern;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    File(#[from] Box<toml::de::Error>),
    #[error("{variable}: {cause}")]
    Environment { variable: &'static str, cause: &'static str },
    #[error(
        "listening on {0} would open the dashboard to the network; first set read_tokens under \
         [access] in the config file, or TOKENGLASS_READ_TOKENS"
    )]
    OpenToNetwork(SocketAddr),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub(crate) access: Tokens,
    pub(crate) beacons: BeaconConfig,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BeaconConfig {
    /// Where absent, only pages on localhost may send.
    pub allowed_origins: Option<Vec<OriginPattern>>,
    pub client_address_header: Option<String>,
    pub region_header: Option<String>,
    /// For each client address.
    pub turns_per_second: NonZeroU32,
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
        Ok(toml::from_str(text).map_err(Box::new)?)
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
