//! Prometheus histograms of turns. Evidence may remake a turn many times, and counts may only
//! grow. So each scrape counts the recent turns again, and adds what they have gained since the last.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use tokenglass_analysis::{CountQuery, Counted, Place, Scale, Sum};
use tokenglass_model::{Dimension, Metric, MetricGroup, Outcome, Timestamp, Unit, printable};
use tokenglass_store::{Selection, Store, StoreError};
use tokio::sync::Mutex;

const EDGES_MS: [u32; 16] =
    [10, 25, 50, 100, 200, 300, 400, 500, 600, 1000, 1500, 2000, 3000, 5000, 10_000, 30_000];
/// Pairs of app and feature that get labels of their own.
const MOST_PAIRS: usize = 20;
const OVERFLOW: &str = "(other)";
/// How long after a turn's start its evidence is still looked for.
const LATEST_MS: i64 = 15 * 60_000;

const LABELS: [Dimension; 5] =
    [Dimension::App, Dimension::Feature, Dimension::Kind, Dimension::Source, Dimension::Outcome];

fn query() -> CountQuery {
    use MetricGroup::{Phase, VoicePhase, VoiceStage, VoiceWait, Wait};
    let grouped = [Wait, Phase, VoiceWait, VoicePhase, VoiceStage].into_iter();
    let single =
        [Metric::PaintGapP95, Metric::LongTaskMax, Metric::GapP95, Metric::AudioUpstreamRtt];
    let all = grouped.flat_map(Metric::of_group).chain(single);
    // Prometheus's buckets include their upper edge.
    let edges = EDGES_MS.map(|ms| f64::from(ms).next_up());
    let scales = all.filter(|it| it.unit() == Unit::Ms).map(|metric| Scale::new(metric, edges));
    CountQuery { dimensions: LABELS.into(), scales: scales.collect() }
}

#[derive(Default)]
pub(crate) struct Histograms(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    /// Where the last scrape's recent turns began.
    recent_from: Option<Timestamp>,
    /// Those turns, as it found them.
    recent: Counts,
    pairs: BTreeSet<(String, String)>,
    shown: Counts,
    /// Whether what the next scan finds was there before counting began.
    skips_next: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Counts {
    turns: Cells<Outcome>,
    /// Not cumulative. The last bucket is for values above every edge.
    histograms: BTreeMap<Metric, Cells<usize>>,
}

/// By the text of their labels, and their outcome or bucket.
type Cells<Bin> = BTreeMap<(String, Bin), Amount>;

#[derive(Clone, Copy, Default)]
struct Amount {
    count: u64,
    sum: Sum,
}

impl Histograms {
    pub async fn catch_up(&self, store: &dyn Store, now: Timestamp) -> Result<Counts, StoreError> {
        let (mut tally, query) = (self.0.lock().await, query());
        let earlier = tally.recent_from.unwrap_or(now.plus_ms(-LATEST_MS));
        let from = now.plus_ms(-LATEST_MS).max(earlier);
        let aged = Selection { from: earlier, to: from, ..Selection::everything() };
        let aged = store.count(aged, query.clone()).await?;
        let recent = Selection { from, ..Selection::everything() };
        let recent = store.count(recent, query.clone()).await?;

        let recent = tally.labelled(Counts::default(), &query, recent);
        let found = tally.labelled(recent.clone(), &query, aged);
        let mut before = std::mem::replace(&mut tally.recent, recent);
        add_gains(&mut tally.shown.turns, before.turns, found.turns);
        for (metric, cells) in found.histograms {
            let before = before.histograms.remove(&metric).unwrap_or_default();
            add_gains(tally.shown.histograms.entry(metric).or_default(), before, cells);
        }
        if std::mem::take(&mut tally.skips_next) {
            tally.shown = Counts::default();
        }
        tally.recent_from = Some(from);
        Ok(tally.shown.clone())
    }

    /// Where the store is down, the first scrape that reaches it does this.
    pub async fn skip_stored(&self, store: &dyn Store, now: Timestamp) -> Result<(), StoreError> {
        self.0.lock().await.skips_next = true;
        // It is the query that gives up soonest.
        store.overview().await?;
        self.catch_up(store, now).await.map(drop)
    }
}

impl Tally {
    /// `counts` with the groups added.
    fn labelled(&mut self, mut counts: Counts, query: &CountQuery, groups: Vec<Counted>) -> Counts {
        for Counted { labels, cells } in groups {
            let [app, feature, kind, source, outcome] =
                std::array::from_fn(|index| labels[index].clone().unwrap_or_default());
            let [app, feature] = self.bounded((app, feature));
            let labels =
                format!(r#"app="{app}",feature="{feature}",kind="{kind}",source="{source}""#);
            let outcome = Outcome::named(&outcome).expect("every turn has an outcome");
            let turns = cells.iter().filter(|cell| cell.scale == 0).map(|cell| cell.turns);
            counts.turns.entry((labels.clone(), outcome)).or_default().count += turns.sum::<u64>();
            for cell in cells {
                let Place::Value(bucket) = cell.place else { continue };
                let series = counts.histograms.entry(query.scales[cell.scale].metric).or_default();
                let amount = series.entry((labels.clone(), bucket)).or_default();
                amount.count += cell.turns;
                amount.sum += cell.sum;
            }
        }
        counts
    }

    fn bounded(&mut self, mut pair: (String, String)) -> [String; 2] {
        if self.pairs.len() < MOST_PAIRS {
            self.pairs.insert(pair.clone());
        } else if !self.pairs.contains(&pair) {
            pair = (OVERFLOW.into(), OVERFLOW.into());
        }
        [pair.0, pair.1].map(|text| printable(&text).replace('\\', r"\\").replace('"', "\\\""))
    }
}

/// A turn that late evidence moved leaves one cell and enters another, and is no new turn. So each
/// loss cancels a gain: in the same bin under other labels, else under the same labels, else any.
fn add_gains<Bin: Ord + Copy>(shown: &mut Cells<Bin>, mut before: Cells<Bin>, found: Cells<Bin>) {
    let mut gains = Vec::new();
    for (key, Amount { count, sum }) in found {
        let earlier = before.entry(key.clone()).or_default();
        if count > earlier.count {
            let gain = count - earlier.count;
            gains.push((key, gain, (sum.0 - earlier.sum.0).max(0) / i128::from(gain)));
        }
        earlier.count = earlier.count.saturating_sub(count);
    }
    before.retain(|_, lost| lost.count > 0);
    for (needs_labels, needs_bin) in [(false, true), (true, false), (false, false)] {
        for ((labels, bin), lost) in &mut before {
            for (to, gain, _) in &mut gains {
                if (!needs_bin || to.1 == *bin) && (!needs_labels || to.0 == *labels) {
                    let moved = lost.count.min(*gain);
                    (lost.count, *gain) = (lost.count - moved, *gain - moved);
                }
            }
        }
    }
    for (key, gain, mean) in gains.into_iter().filter(|(_, gain, _)| *gain > 0) {
        let amount = shown.entry(key).or_default();
        amount.count += gain;
        amount.sum += Sum(mean * i128::from(gain));
    }
}

/// In Prometheus's text format.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = "tokenglass_turns_total";
        writeln!(f, "# HELP {name} Turns, by outcome.\n# TYPE {name} counter")?;
        for ((labels, outcome), Amount { count, .. }) in &self.turns {
            writeln!(f, r#"{name}{{{labels},outcome="{}"}} {count}"#, outcome.name())?;
        }
        for (metric, cells) in self.histograms.iter().filter(|(_, cells)| !cells.is_empty()) {
            let name = format!("tokenglass_{}_seconds", metric.name().replace('.', "_"));
            writeln!(f, "# HELP {name} {}\n# TYPE {name} histogram", metric.meaning())?;
            for labels in BTreeSet::from_iter(cells.keys().map(|(labels, _)| labels)) {
                let edges = EDGES_MS.iter().map(|&ms| (f64::from(ms) / 1000.0).to_string());
                let (mut count, mut sum) = (0, Sum::default());
                for (bucket, edge) in edges.chain(["+Inf".into()]).enumerate() {
                    let amount = cells.get(&(labels.clone(), bucket)).copied().unwrap_or_default();
                    count += amount.count;
                    sum += amount.sum;
                    writeln!(f, r#"{name}_bucket{{{labels},le="{edge}"}} {count}"#)?;
                }
                writeln!(f, "{name}_sum{{{labels}}} {}", sum.total() / 1000.0)?;
                writeln!(f, "{name}_count{{{labels}}} {count}")?;
            }
        }
        Ok(())
    }
}
