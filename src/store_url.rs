//! `--store URL`, with its credentials from the environment.

use std::env::{self, VarError};

use anyhow::{Context, Result, bail};
use tokenglass_store::Address;

/// Not a parser for clap, which would repeat a URL that holds a password.
pub fn address(url: &str) -> Result<Address> {
    let mut address: Address = url.trim().parse().context("--store")?;
    address.user = credential("TOKENGLASS_STORE_USER")?;
    address.password = credential("TOKENGLASS_STORE_PASSWORD")?;
    Ok(address)
}

/// A secret that was read from a file often ends with a line break.
fn credential(variable: &str) -> Result<Option<String>> {
    match env::var(variable).as_deref().map(|value| value.trim_end_matches(['\r', '\n'])) {
        Ok("") | Err(VarError::NotPresent) => Ok(None),
        Ok(value) if !value.contains(char::is_control) => Ok(Some(value.into())),
        _ => bail!("{variable} holds a character that an HTTP header cannot carry"),
    }
}
