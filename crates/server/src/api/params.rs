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
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let query = parts.uri.query().unwrap_or("");
        let unread = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        Ok(Self { unread, known: Vec::new() })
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

    fn time(&mut self, name: &'static str, now: Timestamp) -> Result<Option<Timestamp>, ApiError> {
        let parse = |text: String| {
            time_range::parse(&text, now).ok_or_else(|| {
                ApiError::bad_request(format!(
                    "{name}: expected a time such as 2026-01-31T08:00:00Z, -24h or now"
                ))
            })
        };
        self.text(name)?.map(parse).transpose()
    }

    /// Reads the shared parameters. It comes last, and refuses whatever is still unread.
    pub fn into_selection(mut self) -> Result<Selection, ApiError> {
        let now = crate::now();
        let from = self.time("from", now)?.unwrap_or(now.plus_ms(-24 * 3_600_000));
        let to = self.time("to", now)?.unwrap_or(now.plus_ms(OPEN_END_MS));
        if from >= to {
            return Err(ApiError::bad_request("from: must be before to; its default is -24h"));
        }

        let mut filters: BTreeMap<Dimension, Vec<String>> = BTreeMap::new();
        for filter in self.all("where")? {
            let (name, label) = (filter.split_once(':'))
                .ok_or_else(|| ApiError::bad_request("where: expected dimension:value"))?;
            filters.entry(name.parse()?).or_default().push(label.to_owned());
        }
        let having = self.all("has")?.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;

        match self.unread.first() {
            None => Ok(Selection { from, to, filters, having }),
            Some((name, _)) => Err(ApiError::bad_request(format!(
                "unknown parameter {name:?}; the valid ones are {}",
                self.known.join(", ")
            ))),
        }
    }
}
