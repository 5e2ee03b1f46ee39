//! `GET /api/v1/budgets` and `/api/v1/budgets/waits`

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokenglass_analysis::Scale;
use tokenglass_analysis::budgets::{
    Attainment, Coverage, LADDER_MS, Preset, Rungs, Scope, ScopedBudget, Severity,
};
use tokenglass_model::{Metric, MetricGroup};
use utoipa::ToSchema;

use super::params::{Params, SelectionParams};
use crate::Shared;
use crate::budgets::{as_toml, attainments, censuses, narrowed};
use crate::error::ApiError;

#[derive(Serialize, ToSchema)]
pub(crate) struct Budgets {
    budgets: Vec<JudgedBudget>,
}

#[derive(Serialize, ToSchema)]
struct JudgedBudget {
    name: String,
    rule: String,
    metric: Metric,
    quantile: String,
    sign: &'static str,
    /// In the metric's unit.
    limit: f64,
    /// The share of turns that should keep the limit.
    target: f64,
    #[schema(value_type = BTreeMap<String, Vec<String>>)]
    r#where: Scope,
    severity: Severity,
    receiver: Option<String>,
    preset: Option<&'static str>,
    /// The entry of `tokenglass.toml` that sets it.
    toml: String,
    #[serde(flatten)]
    attainment: Attainment,
}

/// How the selected turns keep the budgets. Without a `source`, they are real users' turns.
#[utoipa::path(get, path = "/api/v1/budgets",
    params(
        ("preset" = Option<String>, Query, description = "A preset, in place of the configured budgets."),
        ("rule" = Option<String>, Query, description = "One rule, in place of the configured budgets."),
        ("index" = Option<u32>, Query, description = "Only this one of the budgets, counted from 0."),
        ("limit" = Option<f64>, Query, description = "Previews another limit, in the metric's unit."),
        SelectionParams,
    ),
    responses((status = 200, body = Budgets), (status = 400, body = ApiError)))]
pub(crate) async fn budgets(
    State(collector): Shared,
    mut params: Params,
) -> Result<Json<Budgets>, ApiError> {
    let budgets = asked_budgets(&mut params, &collector.config.budgets)?;
    let found = attainments(&*collector.store, &budgets, &params.into_selection()?).await?;
    let judged = |(budget, attainment): (ScopedBudget, _)| JudgedBudget {
        attainment,
        toml: as_toml(&budget),
        rule: budget.rule.to_string(),
        metric: budget.rule.metric,
        quantile: budget.rule.quantile.to_string(),
        sign: budget.rule.sign(),
        limit: budget.rule.limit,
        target: (100.0 - 100.0 * budget.rule.allowance()).round() / 100.0,
        name: budget.name,
        r#where: budget.scope,
        severity: budget.severity,
        receiver: budget.receiver,
        preset: budget.preset,
    };
    Ok(Json(Budgets { budgets: budgets.into_iter().zip(found).map(judged).collect() }))
}

fn asked_budgets(
    params: &mut Params,
    configured: &[ScopedBudget],
) -> Result<Vec<ScopedBudget>, ApiError> {
    let mut budgets = match (params.text("preset")?, params.text("rule")?) {
        (None, None) => configured.to_vec(),
        (Some(name), None) => {
            Preset::named(&name).map_err(ApiError::bad_request)?.budgets().collect()
        }
        (None, Some(rule)) => vec![ScopedBudget::new(rule.parse().map_err(ApiError::bad_request)?)],
        (Some(_), Some(_)) => return Err(ApiError::bad_request("give preset or rule, not both")),
    };
    if let Some(index) = params.number("index", 0..=1000)? {
        let missing =
            || ApiError::bad_request(format!("index: there are {} budgets", budgets.len()));
        budgets = vec![budgets.get(index as usize).cloned().ok_or_else(missing)?];
    }
    if let Some(text) = params.text("limit")? {
        let [ScopedBudget { rule, .. }] = &mut budgets[..] else {
            return Err(ApiError::bad_request("limit: choose one budget with index"));
        };
        rule.limit = (text.parse().ok().filter(|&limit| rule.metric.unit().admits(limit)))
            .ok_or_else(|| ApiError::bad_request(format!("limit: no value of {}", rule.metric)))?;
    }
    Ok(budgets)
}

#[derive(Serialize, ToSchema)]
#[schema(as = BudgetWaits)]
pub(crate) struct Waits {
    limits: Vec<f64>,
    /// The waits that any turn has.
    waits: Vec<Rungs>,
    feedback: Option<Coverage>,
}

/// The share of turns under 100 ms, 200 ms, 400 ms, 1 s and 10 s, and the wait that feedback covers.
#[utoipa::path(get, path = "/api/v1/budgets/waits", params(SelectionParams),
    responses((status = 200, body = Waits), (status = 400, body = ApiError)))]
pub(crate) async fn waits(
    State(collector): Shared,
    params: Params,
) -> Result<Json<Waits>, ApiError> {
    let mut selection = params.into_selection()?;
    selection.filters = narrowed(&BTreeMap::new(), &selection.filters);
    let of_chat = [Metric::FirstFeedback, Metric::TtftVisible, Metric::Total, Metric::TtftServer];
    let metrics: Vec<_> =
        of_chat.into_iter().chain(Metric::of_group(MetricGroup::VoiceWait)).collect();
    let store = &*collector.store;
    let scales = metrics.iter().map(|&metric| Scale::new(metric, LADDER_MS)).collect();
    let counted = metrics.into_iter().zip(censuses(store, selection.clone(), scales).await?);
    let waits = counted.filter_map(|(metric, census)| Rungs::of(metric, &census)).collect();

    selection.having.extend(Coverage::METRICS);
    let counts = store.count(selection.clone(), Coverage::query()).await?;
    let blank_p50 = store.quantile(selection, Coverage::BLANK_P50).await?;
    let feedback = blank_p50.and_then(|blank_p50| Coverage::of(&counts, blank_p50));
    Ok(Json(Waits { limits: LADDER_MS.into(), waits, feedback }))
}
