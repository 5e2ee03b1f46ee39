//! The request that every round sends.

use anyhow::{Context, Result};
use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Uri, header};
use tokenglass_client::Client;
use tokenglass_model::TurnId;
use url::{Position, Url};

use super::{Dialect, body, key, target};
use crate::{Environment, Input, Probe, Subject};

const USER_AGENT: &str = concat!("tokenglass/", env!("CARGO_PKG_VERSION"));
const ANTHROPIC_VERSION: &str = "2023-06-01";

/// What the user asked for.
#[derive(Default)]
pub struct Wishes {
    /// An endpoint, or a base URL.
    pub url: String,
    pub dialect: Option<Dialect>,
    pub model: Option<String>,
    pub prompt: Option<String>,
    /// JSON to send in place of the dialect's, which may hold `{{prompt}}` and `{{model}}`.
    pub body: Option<String>,
    /// A JSON object whose fields replace the dialect's. Null removes one.
    pub extra: Option<String>,
    /// Each as `Name: value`.
    pub headers: Vec<String>,
    pub key_variable: Option<String>,
}

pub struct Call {
    pub subject: Subject,
    pub(super) client: Client,
    path: Uri,
    headers: HeaderMap,
    body: Bytes,
}

impl Call {
    /// `variable` looks a name up in the environment.
    pub fn new(wishes: &Wishes, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let (url, dialect) = target::resolve(wishes)?;
        let mut headers = usual_headers(dialect);
        if let Some(key) = find_key(wishes, &url, variable)? {
            headers.extend([key::header(&url, dialect, &key)?]);
        }
        let given = wishes.headers.iter().map(|line| parse_header(line));
        headers.extend(given.collect::<Result<HeaderMap>>()?);
        Ok(Self {
            client: Client::new(url[..Position::BeforePath].parse()?),
            path: url[Position::BeforePath..Position::AfterQuery].parse().context("in the URL")?,
            headers,
            body: body::write(wishes, dialect)?.into(),
            subject: Subject {
                probe: Probe::Api,
                url,
                model: wishes.model.clone(),
                input: Input::Text(body::input(wishes)),
                environment: Environment::default(),
            },
        })
    }

    /// The id lets a round be found in the server's log.
    pub(super) fn request(&self, id: TurnId) -> Result<Request<Bytes>> {
        let mut request = Request::new(self.body.clone());
        *request.method_mut() = Method::POST;
        *request.uri_mut() = self.path.clone();
        *request.headers_mut() = self.headers.clone();
        request.headers_mut().entry("x-request-id").or_insert(id.to_string().try_into()?);
        Ok(request)
    }
}

fn usual_headers(dialect: Dialect) -> HeaderMap {
    let version = (HeaderName::from_static("anthropic-version"), ANTHROPIC_VERSION);
    let usual = [
        (header::CONTENT_TYPE, "application/json"),
        (header::ACCEPT, "*/*"),
        (header::ACCEPT_ENCODING, "identity"),
        (header::USER_AGENT, USER_AGENT),
    ];
    let all = usual.into_iter().chain((dialect == Dialect::Anthropic).then_some(version));
    all.map(|(name, value)| (name, HeaderValue::from_static(value))).collect()
}

fn find_key(
    wishes: &Wishes,
    url: &Url,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<String>> {
    let read = |name| variable(name).map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
    match &wishes.key_variable {
        // Its name is not repeated, as it may be the key itself by mistake.
        Some(name) => read(name)
            .map(Some)
            .context("the variable that --key-env names is not set; give its name, not its value"),
        None => Ok(key::default_variable(url).and_then(read)),
    }
}

fn parse_header(line: &str) -> Result<(HeaderName, HeaderValue)> {
    let header = line
        .split_once(':')
        .and_then(|(name, value)| Some((name.trim().parse().ok()?, value.trim().parse().ok()?)));
    header.context("expected each --header as 'Name: value', on one line")
}
