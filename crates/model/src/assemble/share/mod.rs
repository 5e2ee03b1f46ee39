//! The server's share of one turn: all that its spans say.

mod attempts;
mod calls;
mod covered;
mod dimensions;
mod layout;
mod listing;
mod split;
mod usage;
mod voice;

use super::trace::Tree;
use crate::beacon::limits::DESCRIBED_DROPS;
use crate::{Dimensions, Dropped, Metric, Metrics, Outcome, Span, Stage, TurnSpan};
use calls::Call;
use layout::{Footing, Node};
pub(super) use split::Split;
pub(super) use usage::TOKENS;
pub(super) use voice::AgentView;

pub(super) const RHYTHM: [Metric; 5] =
    [Metric::GapP50, Metric::GapP95, Metric::GapMax, Metric::GapStddev, Metric::TimePerToken];

pub(super) struct Share<'a> {
    nodes: Vec<Node<'a>>,
    calls: Vec<Call>,
    /// The outermost span that saw the reply leave the backend.
    front: Option<usize>,
    dimensions: Dimensions,
    totals: Metrics,
    dropped: Vec<Dropped>,
    /// Their starts count from the outermost span's.
    pub listed: Vec<TurnSpan>,
}

/// What the spans add to a turn.
pub(super) struct Figures {
    pub split: Split,
    pub metrics: Metrics,
    pub dimensions: Dimensions,
    pub dropped: Vec<Dropped>,
}

impl<'a> Share<'a> {
    pub fn new(tree: &Tree<'a>, members: &[usize]) -> Self {
        let nodes = layout::lay_out(tree, members);
        let calls = calls::gather(&nodes);
        let front = nodes.iter().position(|node| {
            node.span.stage == Stage::Backend
                && node.span.first_output.is_some()
                && node.footing != Footing::Unknown
        });

        let mut totals = usage::usage(&nodes, &calls);
        if let Some(front) = front.filter(|_| totals.is_empty()) {
            totals = pick(&TOKENS, [nodes[front].span]);
        }
        totals.extend(covered::paused(&nodes).map(|ms| (Metric::GcPause, ms)));
        totals.extend(covered::in_tools(&nodes, &calls).map(|ms| (Metric::ToolTime, ms)));
        let dropped = nodes.iter().flat_map(|node| &node.span.dropped).take(DESCRIBED_DROPS);
        let mut dropped: Vec<Dropped> = dropped.cloned().collect();
        dropped.dedup();

        let (dimensions, listed) = (dimensions::of_spans(&nodes), listing::list(&nodes));
        Self { nodes, calls, front, dimensions, totals, dropped, listed }
    }

    pub fn span_count(&self) -> usize {
        self.nodes.len()
    }

    /// The span that the turn starts with, where the spans are a turn even without a beacon.
    pub fn opening(&self) -> Option<&'a Span> {
        let is_turn = !self.calls.is_empty()
            || self.nodes.iter().any(|node| node.span.stage == Stage::Backend);
        self.nodes.iter().map(|node| node.span).find(|span| is_turn && span.stage != Stage::Gc)
    }

    /// How the request ended, else how its last model call did.
    pub fn outcome(&self) -> Outcome {
        let is_whole = |node: &&Node| {
            node.depth == 0
                && !matches!(node.span.stage, Stage::Tool | Stage::Retrieval | Stage::Gc)
        };
        let request = self.nodes.iter().rfind(is_whole).map(|node| node.span.outcome);
        let call = calls::last(&self.calls).map(|call| call.outcome);
        request.filter(|&outcome| outcome != Outcome::Ok).or(call).unwrap_or(Outcome::Ok)
    }

    /// `room` is the most time that the page leaves for the server, and `stated` its own measures.
    pub fn figures(&self, room: Option<f64>, stated: &Metrics) -> Figures {
        let front = self.front.map(|index| &self.nodes[index]);
        let call = calls::answering(&self.calls, front.and_then(split::first_output_at).or(room));
        let mut dropped = self.dropped.clone();
        let split = split::split(front, call, stated, &mut dropped);

        let in_call = call.iter().flat_map(|call| &call.members).map(|&index| &self.nodes[index]);
        let witnesses = || front.into_iter().chain(in_call.clone()).map(|node| node.span);
        let mut metrics = self.totals.clone();
        metrics.extend(attempts::attempts(&self.nodes, &self.calls, call));
        metrics.extend(pick(&RHYTHM, witnesses()));
        metrics.extend(pick(&[Metric::ReplyChars], witnesses()));
        // The prompt that a model gets is not the one that its backend got.
        metrics.extend(pick(&[Metric::CachePrefixRepeat], witnesses().rev()));

        let mut dimensions = self.dimensions.clone();
        if let Some(call) = call {
            dimensions::name_the_model(&mut dimensions, &self.nodes, call);
        }
        Figures { split, metrics, dimensions, dropped }
    }
}

/// The `wanted` measures of the first span that has any, so that one witness gives them all.
fn pick<'a>(wanted: &[Metric], spans: impl IntoIterator<Item = &'a Span>) -> Metrics {
    let own = |span: &Span| -> Metrics {
        wanted.iter().filter_map(|metric| Some((*metric, *span.measures.get(metric)?))).collect()
    };
    spans.into_iter().map(own).find(|found| !found.is_empty()).unwrap_or_default()
}
