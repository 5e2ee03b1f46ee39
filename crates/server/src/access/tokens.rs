//! The configured tokens. There may be several of each kind, so that they can rotate.

use std::fmt;

use axum::http::{HeaderMap, header};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use super::Scope;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Token(String);

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_graphic()) {
            Ok(Self(text))
        } else {
            Err("a token needs at least 16 ASCII characters and no space; \
                 `openssl rand -hex 24` makes one")
        }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tokens {
    pub read_tokens: Vec<Token>,
    pub ingest_tokens: Vec<Token>,
    pub admin_tokens: Vec<Token>,
}

impl Tokens {
    fn all(&self) -> impl Iterator<Item = &Token> {
        self.read_tokens.iter().chain(&self.ingest_tokens).chain(&self.admin_tokens)
    }

    pub fn are_configured(&self) -> bool {
        self.all().next().is_some()
    }

    pub fn include(&self, presented: &str) -> bool {
        any_is(self.all(), presented)
    }

    pub fn grant(&self, presented: &str, scope: Scope) -> bool {
        any_is(self.good_for(scope), presented)
    }

    pub fn first_for(&self, scope: Scope) -> Option<&str> {
        self.good_for(scope).next().map(|token| token.0.as_str())
    }

    /// An admin token is good for every scope.
    fn good_for(&self, scope: Scope) -> impl Iterator<Item = &Token> {
        let own: &[Token] = match scope {
            Scope::Page | Scope::Read => &self.read_tokens,
            Scope::Ingest => &self.ingest_tokens,
            Scope::Admin => &[],
        };
        own.iter().chain(&self.admin_tokens)
    }
}

fn any_is<'a>(mut tokens: impl Iterator<Item = &'a Token>, presented: &str) -> bool {
    tokens.any(|token| token.0.as_bytes().ct_eq(presented.as_bytes()).into())
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    credentials(headers, "bearer")
}

pub(super) fn basic_password(headers: &HeaderMap) -> Option<String> {
    let pair =
        String::from_utf8(BASE64_STANDARD.decode(credentials(headers, "basic")?).ok()?).ok()?;
    pair.split_once(':').map(|(_, password)| password.to_owned())
}

fn credentials<'a>(headers: &'a HeaderMap, wanted: &str) -> Option<&'a str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case(wanted).then_some(token.trim())
}
