//! Where ClickHouse is, and who the collector is to it.

use std::fmt;

use url::Url;

const DEFAULT_DATABASE: &str = "tokenglass";

/// Parsed from `http[s]://HOST[:PORT][/DATABASE][?cluster=NAME]`. It shows without its credentials.
#[derive(Clone)]
pub struct Address {
    pub(super) origin: String,
    pub(super) database: String,
    pub(super) cluster: Option<String>,
    pub user: Option<String>,
    pub password: Option<String>,
}

/// No message repeats the URL, as it may hold a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAddress {
    #[error("expected ClickHouse's HTTP address, such as http://localhost:8123/tokenglass")]
    NotHttp,
    #[error(
        "the URL may not hold credentials; set TOKENGLASS_STORE_USER and TOKENGLASS_STORE_PASSWORD"
    )]
    HasCredentials,
    #[error("the only option that the URL takes is ?cluster=NAME")]
    UnknownOption,
    #[error("the name of the {0} may hold only ASCII letters, digits, _ and -")]
    BadName(&'static str),
}

impl std::str::FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or(BadAddress::NotHttp)?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(BadAddress::HasCredentials);
        }
        let mut cluster = None;
        for (option, value) in url.query_pairs() {
            match &*option {
                "cluster" => cluster = Some(name("cluster", &value)?),
                "user" | "password" => return Err(BadAddress::HasCredentials),
                _ => return Err(BadAddress::UnknownOption),
            }
        }
        let database = match url.path().trim_matches('/') {
            "" => DEFAULT_DATABASE.into(),
            path => name("database", path)?,
        };
        let origin = url.origin().ascii_serialization();
        Ok(Self { origin, database, cluster, user: None, password: None })
    }
}

/// These names are written into statements, so their alphabet is narrow.
fn name(of: &'static str, text: &str) -> Result<String, BadAddress> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    (!text.is_empty() && text.bytes().all(is_plain))
        .then(|| text.to_owned())
        .ok_or(BadAddress::BadName(of))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.origin, self.database)?;
        self.cluster.iter().try_for_each(|cluster| write!(f, "?cluster={cluster}"))
    }
}
