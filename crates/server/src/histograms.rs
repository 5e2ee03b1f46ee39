//! Prometheus histograms of turns. Evidence may remake a turn many times, and counts may only
//! grow, so each scrape adds the values that no earlier scrape has seen.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use tokenglass_model::{Dimension, Metric, MetricGroup, Outcome, Timestamp, Turn, TurnId, Unit};
use tokenglass_store::{Selection, Store, StoreError};
use tokio::sync::Mutex;

const EDGES_MS: [u32; 16] =
    [10, 25, 50, 100, 200, 300, 400, 500, 600, 1000, 1500, 2000, 3000, 5000, 10_000, 30_000];
/// Pairs of app and feature that get labels of their own.
const MOST_PAIRS: usize = 20;
const OVERFLOW: &str = "(other)";
/// How long after a turn's start its evidence is still looked for.
const LATEST_MS: i64 = 15 * 60_000;
/// Bounds the work of a scrape that comes after a long pause.
const LONGEST_PAUSE_MS: i64 = 3_600_000;

const LABELS: [Dimension; 4] =
    [Dimension::App, Dimension::Feature, Dimension::Kind, Dimension::Source];

fn exported() -> Vec<Metric> {
    use MetricGroup::{Phase, VoicePhase, VoiceStage, VoiceWait, Wait};
    let grouped = [Wait, Phase, VoiceWait, VoicePhase, VoiceStage].into_iter();
    let single =
        [Metric::PaintGapP95, Metric::LongTaskMax, Metric::GapP95, Metric::AudioUpstreamRtt];
    let all = grouped.flat_map(Metric::of_group).chain(single);
    all.filter(|metric| metric.unit() == Unit::Ms).collect()
}

#[derive(Default)]
pub(crate) struct Histograms(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    scanned_at: Option<Timestamp>,
    /// The turns of the last scan.
    seen: HashMap<TurnId, Seen>,
    pairs: BTreeSet<(String, String)>,
    counts: Counts,
}

struct Seen {
    /// The trace of a turn that only a backend reported. A beacon may yet take it over.
    unjoined_trace: Option<String>,
    metrics: Vec<Metric>,
}

/// By the text of their labels.
#[derive(Clone, Default)]
pub(crate) struct Counts {
    turns: BTreeMap<(String, Outcome), u64>,
    histograms: BTreeMap<Metric, BTreeMap<String, Histogram>>,
}

#[derive(Clone, Default)]
struct Histogram {
    /// Not cumulative. The last is for values above every edge.
    buckets: [u64; EDGES_MS.len() + 1],
    sum_ms: f64,
}

impl Histograms {
    pub async fn catch_up(&self, store: &dyn Store, now: Timestamp) -> Result<Counts, StoreError> {
        let mut tally = self.0.lock().await;
        let since = tally.scanned_at.unwrap_or(now).max(now.plus_ms(-LONGEST_PAUSE_MS));
        let recent = Selection { from: since.plus_ms(-LATEST_MS), ..Selection::everything() };
        let dimensions = [&LABELS[..], &[Dimension::Witness, Dimension::TraceId]].concat();
        tally.add(store.rows(recent, exported(), dimensions).await?);
        tally.scanned_at = Some(now.max(since));
        Ok(tally.counts.clone())
    }

    pub async fn skip_stored(&self, store: &dyn Store, now: Timestamp) -> Result<(), StoreError> {
        self.catch_up(store, now).await?;
        self.0.lock().await.counts = Counts::default();
        Ok(())
    }
}

impl Tally {
    fn add(&mut self, turns: Vec<Turn>) {
        let mut earlier = std::mem::take(&mut self.seen);
        let turns: Vec<_> = turns.into_iter().map(|it| (earlier.remove(&it.id), it)).collect();
        let mut taken_over: HashMap<String, Vec<Vec<Metric>>> = HashMap::new();
        for Seen { unjoined_trace, metrics } in earlier.into_values() {
            if let Some(trace) = unjoined_trace {
                taken_over.entry(trace).or_default().push(metrics);
            }
        }

        for (seen, mut turn) in turns {
            let witness = turn.dimensions.remove(&Dimension::Witness).unwrap_or_default();
            let trace = turn.dimensions.remove(&Dimension::TraceId);
            let labels = self.labels(&turn);
            let counted = seen.map(|seen| seen.metrics).or_else(|| {
                taken_over.get_mut(trace.as_ref().filter(|_| witness == "both")?)?.pop()
            });
            if counted.is_none() {
                *self.counts.turns.entry((labels.clone(), turn.outcome)).or_default() += 1;
            }
            let mut metrics = counted.unwrap_or_default();
            for (metric, ms) in turn.metrics {
                if !metrics.contains(&metric) {
                    metrics.push(metric);
                    let series = self.counts.histograms.entry(metric).or_default();
                    series.entry(labels.clone()).or_default().observe(ms);
                }
            }
            let unjoined_trace = trace.filter(|_| witness == "server");
            self.seen.insert(turn.id, Seen { unjoined_trace, metrics });
        }
    }

    fn labels(&mut self, turn: &Turn) -> String {
        let [app, feature, kind, source] =
            LABELS.map(|name| turn.dimensions.get(&name).cloned().unwrap_or_default());
        let mut pair = (app, feature);
        if self.pairs.len() < MOST_PAIRS {
            self.pairs.insert(pair.clone());
        } else if !self.pairs.contains(&pair) {
            pair = (OVERFLOW.into(), OVERFLOW.into());
        }
        let [app, feature] = [pair.0, pair.1]
            .map(|text| text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"));
        format!(r#"app="{app}",feature="{feature}",kind="{kind}",source="{source}""#)
    }
}

impl Histogram {
    fn observe(&mut self, ms: f64) {
        self.buckets[EDGES_MS.partition_point(|&edge| f64::from(edge) < ms)] += 1;
        self.sum_ms += ms;
    }
}

/// In Prometheus's text format.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = "tokenglass_turns_total";
        writeln!(f, "# HELP {name} Turns, by outcome.\n# TYPE {name} counter")?;
        for ((labels, outcome), count) in &self.turns {
            writeln!(f, r#"{name}{{{labels},outcome="{}"}} {count}"#, outcome.name())?;
        }
        for (metric, series) in &self.histograms {
            let name = format!("tokenglass_{}_seconds", metric.name().replace('.', "_"));
            writeln!(f, "# HELP {name} {}\n# TYPE {name} histogram", metric.meaning())?;
            for (labels, Histogram { buckets, sum_ms }) in series {
                let edges = EDGES_MS.iter().map(|&ms| (f64::from(ms) / 1000.0).to_string());
                let mut count = 0;
                for (edge, in_bucket) in edges.chain(["+Inf".into()]).zip(buckets) {
                    count += in_bucket;
                    writeln!(f, r#"{name}_bucket{{{labels},le="{edge}"}} {count}"#)?;
                }
                writeln!(f, "{name}_sum{{{labels}}} {}", sum_ms / 1000.0)?;
                writeln!(f, "{name}_count{{{labels}}} {count}")?;
            }
        }
        Ok(())
    }
}
