//! The agent's view of a voice exchange: all that its spans say.

mod bounds;
mod path;
mod stages;

use super::calls::Call;
use super::layout::{Footing, Node};
use super::{Share, attempts, calls, dimensions, pick};
use crate::assemble::to_microsecond;
use crate::{
    Dimension, Dimensions, Dropped, Metric, Metrics, Outcome, Span, Stage, Timestamp, TurnSpan,
};
use bounds::Bounds;
use stages::{SLACK_MS, Stages};

const CONNECTION: [Metric; 3] =
    [Metric::AudioUpstreamRtt, Metric::AudioUpstreamJitter, Metric::AudioPacketLoss];

pub(in crate::assemble) struct AgentView {
    pub started_at: Timestamp,
    pub outcome: Outcome,
    pub dimensions: Dimensions,
    /// All but the phases.
    pub metrics: Metrics,
    /// They add up to `e2e.first_audio_sent`, else to `e2e.from_release`. Empty without either.
    pub phases_to_audio: Metrics,
    /// They add up to the time until the answering call's first token.
    pub phases_to_text: Metrics,
    pub dropped: Vec<Dropped>,
    /// Their starts count from the turn's, so speech comes before 0.
    pub spans: Vec<TurnSpan>,
    pub spans_total: usize,
}

impl Share<'_> {
    pub fn is_voice(&self) -> bool {
        let is_of_voice = |node: &Node| {
            matches!(node.span.stage, Stage::Exchange | Stage::Vad | Stage::Asr | Stage::Tts)
        };
        self.nodes.iter().any(is_of_voice)
            || self.dimensions.get(&Dimension::Kind).is_some_and(|kind| kind == "voice")
    }

    /// A framework sends an exchange's own span seconds after those beneath it.
    pub fn awaits_its_exchange(&self) -> bool {
        self.dimensions.contains_key(&Dimension::Framework)
    }

    /// Absent where there are no spans. `inherited` fills in the dimensions that they lack.
    pub fn agent_view(&self, inherited: &Dimensions) -> Option<AgentView> {
        let spans = || self.nodes.iter().map(|node| node.span);
        let opening = spans().find(|span| span.stage != Stage::Gc)?;
        let placed: Vec<&Node> =
            self.nodes.iter().filter(|node| node.footing != Footing::Unknown).collect();
        let split = spans().filter_map(|span| stated(span, Metric::VadSplitRate)).reduce(f64::max);
        let is_split = split.map(|rate| rate > 0.0);
        let is_cut =
            is_split == Some(true) || spans().any(|span| span.outcome == Outcome::Interrupted);

        let mut dropped = self.dropped.clone();
        let bounds = Bounds::of(&placed, is_cut, &mut dropped);
        let outcome = self.voice_outcome(opening, &bounds, is_cut);
        let stages = Stages::of(&placed, &self.calls, &bounds);
        let answering = stages.answering.as_ref();

        let mut metrics = self.totals.clone();
        metrics.extend(bounds.wait());
        metrics.extend(stages.figures(&self.nodes, &bounds, outcome, &mut dropped));
        metrics.extend(attempts::attempts(&self.nodes, &self.calls, answering));
        metrics.extend(pick(&CONNECTION, spans()));
        metrics.extend(pick(&[Metric::CachePrefixRepeat], spans().rev()));
        metrics.extend(is_split.map(|is_split| (Metric::VadSplitRate, f64::from(is_split))));

        let mut dimensions = inherited.clone();
        dimensions.extend(self.dimensions.clone());
        // An observer's span can time a call beside the framework's, which names the model.
        let is_named = |call: &&Call| {
            self.nodes[call.members[0]].span.dimensions.contains_key(&Dimension::Model)
        };
        let twin = |own: &Call| {
            let overlaps = |call: &&Call| call.start <= own.end + SLACK_MS && call.end >= own.start;
            self.calls.iter().filter(is_named).rfind(overlaps)
        };
        if let Some(call) = answering.or(calls::last(&self.calls)) {
            let call = Some(call).filter(is_named).or_else(|| twin(call)).unwrap_or(call);
            dimensions::name_the_model(&mut dimensions, &self.nodes, call);
        }
        dimensions.extend(is_split.map(|is_split| (Dimension::Split, is_split.to_string())));

        let phases_to = |end: Option<f64>| {
            let stretch = bounds.start().zip(end).filter(|(start, end)| start <= end);
            stretch.map(|(start, end)| path::phases(&stages, start, end))
        };
        let start = bounds.start().unwrap_or(0.0);
        let from_start = |span: &TurnSpan| TurnSpan {
            start: to_microsecond(span.start - start),
            ..span.clone()
        };
        Some(AgentView {
            started_at: opening.started_at().plus_ms(start as i64),
            outcome,
            dimensions,
            metrics,
            phases_to_audio: phases_to(bounds.audio).unwrap_or_default(),
            phases_to_text: phases_to(stages.first_token()).unwrap_or_default(),
            dropped,
            spans: self.listed.iter().map(from_start).collect(),
            spans_total: self.span_count(),
        })
    }

    /// A stage that failed or was cut decides only where nothing was said in the end.
    fn voice_outcome(&self, opening: &Span, bounds: &Bounds, is_cut: bool) -> Outcome {
        if opening.stage == Stage::Exchange && opening.outcome != Outcome::Ok {
            return opening.outcome;
        }
        if bounds.audio.is_some() {
            return Outcome::Ok;
        }
        if is_cut {
            return Outcome::Interrupted;
        }
        let is_needed = |node: &&Node| matches!(node.span.stage, Stage::Asr | Stage::Tts);
        let stages =
            self.nodes.iter().filter(is_needed).map(|node| (node.end(), node.span.outcome));
        let call = calls::last(&self.calls).map(|call| (call.end, call.outcome));
        stages.chain(call).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Outcome::Ok, |last| last.1)
    }
}

fn stated(span: &Span, metric: Metric) -> Option<f64> {
    span.measures.get(&metric).copied()
}
