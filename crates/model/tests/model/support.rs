//! Makes beacons and evidence, and reads turns.

use serde_json::{Value, json};
use tokenglass_model::beacon::{self, Beacon, BeaconError};
use tokenglass_model::{
    ClientReport, Evidence, Metric, MetricGroup, Timestamp, TurnDetail, assemble,
};

pub const NOW: i64 = 1_798_190_005_000;

/// The least that a turn needs, with `fields` laid over it.
pub fn turn(fields: Value) -> Value {
    let mut turn = json!({"id": "a".repeat(32), "started_at": NOW - 5000, "outcome": "ok"});
    turn.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    turn
}

pub fn parse(body: &Value) -> Result<Beacon, BeaconError> {
    let beacon = beacon::parse(body.to_string().as_bytes(), Timestamp(NOW))?;
    // Whatever any test gets in must also come back from a backup.
    for report in &beacon.reports {
        assert_eq!(beacon::check(report.clone(), Timestamp(NOW)).as_ref(), Ok(report));
    }
    Ok(beacon)
}

pub fn parse_turn(fields: Value) -> Beacon {
    parse(&json!({"version": 1, "turns": [turn(fields)]})).unwrap()
}

pub fn assemble_reports(reports: &[ClientReport]) -> Vec<TurnDetail> {
    assemble(&reports.iter().cloned().map(Evidence::Client).collect::<Vec<_>>())
}

pub fn assembled(fields: Value) -> TurnDetail {
    let beacon = parse_turn(fields);
    assert_eq!(beacon.rejected, []);
    assemble_reports(&beacon.reports).remove(0)
}

/// The field that the turn is rejected for.
pub fn field_at_fault(fields: Value) -> Option<String> {
    parse_turn(fields).rejected.pop().map(|invalid| invalid.field)
}

pub fn metric(detail: &TurnDetail, name: &str) -> Option<f64> {
    detail.turn.metrics.get(&name.parse().unwrap()).copied()
}

pub fn phases(detail: &TurnDetail) -> Vec<(&'static str, f64)> {
    Metric::of_group(MetricGroup::Phase)
        .filter_map(|phase| Some((phase.name(), *detail.turn.metrics.get(&phase)?)))
        .collect()
}

pub fn drops(detail: &TurnDetail) -> Vec<(&str, &'static str)> {
    detail.dropped.iter().map(|dropped| (&*dropped.field, dropped.reason.name())).collect()
}
