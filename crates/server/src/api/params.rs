//! Reads a query string. A parameter that nothing reads is an error, so a typo cannot pass as a
//! filter that matched everything.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::RangeInclusive;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use tokenglass_model::{Dimension, Metric, Timestamp};
use tokenglass_store::Selection;
use utoipa::IntoParams;

use super::time_range;
use crate::error::ApiError;

const MOST_REPEATS: usize = 100;
/// An open range reaches a little past now, for turns from clocks that are slightly ahead.
const OPEN_END_MS: i64 = 1000;

/// The parameters that every query shares, as OpenAPI describes them.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "only its description is used")]
pub(super) struct SelectionParams {
    /// RFC 3339, or relative as in `-24h`, the default.
    from: Option<String>,
    /// RFC 3339, relative, or `now`, the default. The range excludes it.
    to: Option<String>,
    /// `dimension:value`. Values of one dimension are alternatives. An empty value means none.
    r#where: Option<Vec<String>>,
    /// A metric that each turn must have.
    has: Option<Vec<String>>,
}

pub(crate) struct Params {
    unread: Vec<(String, String)>,
    known: Vec<&'static str>,
    /// One moment for all relative times, so that periods meet exactly.
    now: Timestamp,
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let query = parts.uri.query().unwrap_or("");
        let unread = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        Ok(Self { unread, known: Vec::new(), now: crate::now() })
    }
}

impl Params {
    fn all(&mut self, name: &'static str) -> Result<Vec<String>, ApiError> {
        self.known.push(name);
        let given = self.unread.extract_if(.., |(own, _)| own == name).map(|(_, value)| value);
        let values: Vec<String> = given.filter(|value| !value.is_empty()).collect();
        if values.len() > MOST_REPEATS {
            return Err(ApiError::bad_request(format!("{name}: at most {MOST_REPEATS} are taken")));
        }
        Ok(values)
    }

    pub fn text(&mut self, name: &'static str) -> Result<Option<String>, ApiError> {
        let mut values = self.all(name)?;
        if values.len() > 1 {
            return Err(ApiError::bad_request(format!("{name}: only one is taken")));
        }
        Ok(values.pop())
    }

    pub fn number(
        &mut self,
        name: &'static str,
        allowed: RangeInclusive<u32>,
    ) -> Result<Option<u32>, ApiError> {
        let parse = |text: String| {
            text.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
                let (least, most) = (allowed.start(), allowed.end());
                ApiError::bad_request(format!("{name}: expected a whole number, {least} to {most}"))
            })
        };
        self.text(name)?.map(parse).transpose()
    }

    pub fn metric(&mut self) -> Result<Metric, ApiError> {
        Ok(self.text("metric")?.map_or(Ok(Metric::TtftVisible), |name| name.parse())?)
    }

    fn time(&mut self, name: &'static str) -> Result<Option<Timestamp>, ApiError> {
        let now = self.now;
        let parse = |text: String| {
            time_range::parse(&text, now).ok_or_else(|| {
                ApiError::bad_request(format!(
                    "{name}: expected a time such as 2026-01-31T08:00:00Z, -24h or now"
                ))
            })
        };
        self.text(name)?.map(parse).transpose()
    }

    /// Reads a range and filters under the given names.
    pub fn scope(
        &mut self,
        names @ [from, to, filter]: [&'static str; 3],
    ) -> Result<Scope, ApiError> {
        let (from, to) = (self.time(from)?, self.time(to)?);
        let mut filters: BTreeMap<Dimension, Vec<String>> = BTreeMap::new();
        for given in self.all(filter)? {
            let (name, label) = (given.split_once(':')).ok_or_else(|| {
                ApiError::bad_request(format!("{filter}: expected dimension:value"))
            })?;
            filters.entry(name.parse()?).or_default().push(label.to_owned());
        }
        Ok(Scope { names, from, to, filters })
    }

    /// Reads the shared parameters. It comes last, and refuses whatever is still unread.
    pub fn into_selection(mut self) -> Result<Selection, ApiError> {
        let scope = self.scope(["from", "to", "where"])?;
        let having = self.all("has")?.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        let (from, to) = (self.now.plus_ms(-24 * 3_600_000), self.now.plus_ms(OPEN_END_MS));
        let selection = scope.over(&Selection { from, to, having, ..Selection::everything() })?;
        self.refuse_unread().map(|()| selection)
    }

    /// Reads `from` and `to`, which default to all time, and refuses whatever else there is.
    pub fn into_range(mut self) -> Result<(Timestamp, Timestamp), ApiError> {
        let Selection { from, to, .. } = Selection::everything();
        let (from, to) = (self.time("from")?.unwrap_or(from), self.time("to")?.unwrap_or(to));
        if from >= to {
            return Err(ApiError::bad_request("from: must be before to"));
        }
        self.refuse_unread().map(|()| (from, to))
    }

    fn refuse_unread(self) -> Result<(), ApiError> {
        match self.unread.first() {
            None => Ok(()),
            Some((name, _)) => Err(ApiError::bad_request(format!(
                "unknown parameter {name:?}; the valid ones are {}",
                self.known.join(", ")
            ))),
        }
    }
}

/// The parts of a selection that a query gave.
pub(crate) struct Scope {
    names: [&'static str; 3],
    from: Option<Timestamp>,
    to: Option<Timestamp>,
    filters: BTreeMap<Dimension, Vec<String>>,
}

impl Scope {
    /// `defaults`, with each part that was given in place of its own.
    pub fn over(self, defaults: &Selection) -> Result<Selection, ApiError> {
        let (from, to) = (self.from.unwrap_or(defaults.from), self.to.unwrap_or(defaults.to));
        if from >= to {
            let [from, to, _] = self.names;
            let message = format!("{from}: must be before {to}; its default is -24h");
            return Err(ApiError::bad_request(message));
        }
        let mut selection = Selection { from, to, ..defaults.clone() };
        selection.filters.extend(self.filters);
        Ok(selection)
    }
}
