//! Compares a turn's parts with its peers', and charges each excess to a rule.

mod peers;
mod rules;
mod signs;

use tokenglass_model::Metric;

use super::Rule;
use super::parts::{INNER, Subject, guide, is_the_backends, is_the_models};
use super::spread::Spread;
use crate::Table;
use peers::Peers;
pub(super) use signs::missed_cache;
use signs::{Link, Network};

/// A part's excess must be at least this share of the usual whole to matter.
const LEAST_SHARE_OF_WHOLE: f64 = 0.15;

/// Time in one turn beyond what is usual for one part.
#[derive(Debug, Clone, Copy)]
pub(super) struct Charge {
    pub row: usize,
    pub rule: Rule,
    pub part: Metric,
    pub size: f64,
    pub usual: f64,
    pub excess: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Against {
    /// Or the guide, for a part that too few of them have.
    Peers,
    Guide,
}

#[derive(Clone, Copy)]
struct SlowPart {
    part: Metric,
    size: f64,
    spread: Spread,
    /// What no inner figure has taken.
    excess: f64,
}

pub(super) struct Judge<'a> {
    pub table: &'a Table,
    pub subject: &'a Subject,
    /// Those that have the metric.
    pub rows: Vec<usize>,
    peers: Peers,
    network: Network<'a>,
    /// In the order of a group's spreads.
    guides: Vec<(Metric, Spread)>,
}

impl<'a> Judge<'a> {
    pub fn new(table: &'a Table, subject: &'a Subject) -> Self {
        let has_metric = |&row: &usize| table.figure(row, subject.metric).is_some();
        let rows: Vec<usize> = (0..table.len()).filter(has_metric).collect();
        let peers = Peers::new(table, subject, &rows);
        let parts = subject.parts.iter().chain(&INNER);
        let guides = parts.map(|&part| (part, Spread::of_guide(&guide(part)))).collect();
        Self { table, subject, rows, peers, network: Network::new(table), guides }
    }

    /// What is usual for `part` among the peers of `row`, and how many they are.
    pub fn peers_of(&self, row: usize, part: Metric) -> Option<(Spread, usize)> {
        let group = self.peers.of(row);
        let place = self.guides.iter().position(|&(own, _)| own == part)?;
        let count = if is_the_models(part) { group.rows.len() } else { group.rows_of_app };
        Some((group.spreads[place]?, count))
    }

    /// The charges of a row that has the metric. A turn that is not slow has none.
    pub fn charges(&self, row: usize, against: Against) -> Vec<Charge> {
        let group = self.peers.of(row);
        let of_peers = |place: usize| group.spreads[place].filter(|_| against == Against::Peers);
        let measure = |place: usize| {
            let (part, by_guide) = self.guides[place];
            let size = self.subject.size(self.table, row, part).filter(|&size| size > 0.0)?;
            let mut spread = of_peers(place).unwrap_or(by_guide);
            // Round trips spread widely over the world, which does not make a weak one ordinary.
            if is_on_the_way(part)
                && size > spread.least_fence
                && self.network.link(row) != Link::Fine
            {
                spread.fence = spread.least_fence;
            }
            Some(SlowPart { part, size, spread, excess: size - spread.usual })
        };

        // Parts that were quicker than their peers' make up for some of the excess.
        let named = self.subject.parts.len();
        let (mut room, mut usual_whole, mut has_outlier) = (0.0, 0.0, false);
        for (place, part) in (0..named).filter_map(|place| Some((place, measure(place)?))) {
            let is_known = of_peers(place).is_some();
            room += if is_known { part.excess } else { part.excess.max(0.0) };
            usual_whole += if is_known { part.spread.usual } else { 0.0 };
            has_outlier |= part.size > part.spread.fence;
        }
        let least = LEAST_SHARE_OF_WHOLE * usual_whole;
        let inner_parts = || (named..self.guides.len()).filter_map(measure);
        if room <= least || !(has_outlier || inner_parts().any(|own| own.size > own.spread.fence)) {
            return Vec::new();
        }

        let is_slow = |part: &SlowPart| {
            part.spread.usual + part.excess > part.spread.fence && part.excess >= least
        };
        let mut parts: Vec<SlowPart> =
            (0..named).filter_map(measure).filter(|own| own.excess > 0.0).collect();
        let mut slow = Vec::new();
        for mut inner in inner_parts().filter(is_slow) {
            inner.excess = take(inner.excess, &mut parts, |outer| holds(outer, inner.part));
            slow.extend(Some(inner).filter(is_slow));
        }
        slow.extend(parts.into_iter().filter(is_slow));

        let scale = (room / slow.iter().map(|part| part.excess).sum::<f64>()).min(1.0);
        let charge = |part: SlowPart| {
            let (rule, usual, excess) =
                (self.rule(row, &part)?, part.spread.usual, part.excess * scale);
            Some(Charge { row, rule, part: part.part, size: part.size, usual, excess })
        };
        slow.into_iter().filter_map(charge).collect()
    }
}

fn is_on_the_way(part: Metric) -> bool {
    use Metric::*;
    matches!(part, ConnectTcp | ConnectTls | PhaseTransit | VoiceNetwork | AudioUpstreamRtt)
}

fn holds(outer: Metric, inner: Metric) -> bool {
    use Metric::*;
    match inner {
        _ if outer == inner => false,
        GcPause => is_the_backends(outer),
        ToolTime => matches!(outer, PhaseQueue | PhaseThink | PhaseWait | TtftServer),
        _ => matches!(outer, VoiceLlm | LlmFirstToken | LlmLastToken),
    }
}

/// Takes up to `wanted` from the excess of some parts, the largest first, and returns what it got.
fn take(wanted: f64, parts: &mut [SlowPart], is_source: impl Fn(Metric) -> bool) -> f64 {
    parts.sort_by(|a, b| b.excess.total_cmp(&a.excess));
    let mut taken = 0.0;
    for part in parts.iter_mut().filter(|part| is_source(part.part)) {
        let share = part.excess.min(wanted - taken);
        part.excess -= share;
        taken += share;
    }
    taken
}
