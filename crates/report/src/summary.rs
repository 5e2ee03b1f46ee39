//! The figures of a run's cold rounds, or of its warm ones.

use std::collections::BTreeMap;

use serde::Serialize;
use tokenglass_analysis::{
    Band, Bucket, PhaseShare, Quantile, breakdown, fitted_histogram, sorted_values,
};
use tokenglass_model::{Metric, MetricGroup, Metrics, SeenBy, TurnId, Unit};

use crate::{Kind, Run};

#[derive(Debug, Serialize)]
pub struct Summary {
    pub rounds: usize,
    pub failures: usize,
    /// How often each error occurred.
    pub errors: BTreeMap<String, usize>,
    pub metrics: Vec<Row>,
    /// The mean phases of the rounds ranked from P40 to P60.
    pub typical_phases: Vec<PhaseShare>,
    /// The same from P95 up, where that is not withheld.
    pub slow_phases: Vec<PhaseShare>,
    /// Of the run's leading wait.
    pub histogram: Vec<Bucket>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub metric: Metric,
    pub basis: Option<&'static str>,
    pub unit: Unit,
    pub n: usize,
    pub min: Option<f64>,
    pub p50: Option<f64>,
    pub p90: Option<f64>,
    pub p95: Option<f64>,
    pub p99: Option<f64>,
    pub max: Option<f64>,
}

impl Summary {
    pub fn new(run: &Run, kind: Kind) -> Self {
        let measured = run.measured(kind);
        let mut errors = BTreeMap::new();
        for round in run.of_kind(kind).filter(|round| !round.ok) {
            let error = round.err.as_deref().filter(|err| !err.is_empty());
            *errors.entry(error.unwrap_or("no reason given").to_owned()).or_default() += 1;
        }
        let lead = run.lead();
        let waits = sorted_values(&measured, lead);
        let turns: Vec<(TurnId, Metrics)> =
            (1..).filter_map(TurnId::new).zip(measured.iter().copied().cloned()).collect();
        let bands = breakdown(&turns, lead);
        let phases = |band: Option<Band>| band.map_or_else(Vec::new, |band| band.phases);
        let failures = run.failures(kind);
        // The leading wait has a row even where every round failed.
        let mut metrics: Vec<Row> = (Metric::ALL.iter().map(|metric| Row::new(*metric, &measured)))
            .filter(|row| row.n > 0 || (row.metric == lead && failures.of > 0))
            .collect();
        // In the catalogue, a voice turn's own metrics follow those that it shares with chat.
        metrics.sort_by_key(|row| !row.metric.is_of_voice());
        Self {
            rounds: failures.of,
            failures: failures.failed,
            errors,
            metrics,
            typical_phases: phases(bands.typical),
            slow_phases: phases(bands.slow.filter(|_| waits.len() >= Quantile::P95.needs())),
            histogram: fitted_histogram(&waits),
        }
    }
}

impl Row {
    fn new(metric: Metric, measured: &[&Metrics]) -> Self {
        let values = sorted_values(measured, metric);
        Self {
            metric,
            basis: basis(metric),
            unit: metric.unit(),
            n: values.len(),
            min: Quantile::MIN.of(&values),
            p50: Quantile::P50.of(&values),
            p90: Quantile::P90.of(&values),
            p95: Quantile::P95.of(&values),
            p99: Quantile::P99.of(&values),
            max: Quantile::MAX.of(&values),
        }
    }

    pub fn quantiles(&self) -> [Option<f64>; 6] {
        [self.min, self.p50, self.p90, self.p95, self.p99, self.max]
    }
}

/// Where a metric's clock stops: on the screen, in the ear, as output reaches the client's code, in the
/// server, or within the page's own work.
fn basis(metric: Metric) -> Option<&'static str> {
    use Metric::*;
    match metric {
        TtftVisible | FirstFeedback | PhasePaint | PaintGapP95 | PaintGapMax | RenderLagMax => {
            Some("visible")
        }
        E2eFirstText => Some("visible"),
        E2eFirstAudio | VoicePlayout => Some("audible"),
        _ if metric.group() == MetricGroup::Audio || metric == VoiceWait => None,
        _ if metric.is_of_voice() && metric.seen_by() == SeenBy::Server => Some("server"),
        TtftServer | PhaseQueue | PhasePrefill | GcPause => Some("server"),
        PhaseInput | PhaseParse | LongTaskMax | LongTaskTotal | StallMainThread => Some("page"),
        PhaseOther => None,
        _ if metric.unit() != Unit::Ms || metric.group() == MetricGroup::Connect => None,
        _ => Some("callback"),
    }
}
