//! The parts that a metric is made of, and what is usual for each where peers cannot say.

use tokenglass_model::Metric::{self, *};
use tokenglass_model::{MetricGroup, Unit};

use crate::Table;

const CONNECT: [Metric; 4] = [ConnectDns, ConnectTcp, ConnectTls, ConnectOther];
const BACKEND: [Metric; 4] = [PhaseQueue, PhasePrefill, PhaseTransit, PhaseWait];
const AFTER_OUTPUT: [Metric; 4] = [PhaseThink, PhaseParse, PhasePaint, PhaseOther];

/// Figures that lie inside other parts, and take their share of those parts' excess first.
pub(super) const INNER: [Metric; 3] = [GcPause, ToolTime, LlmQueue];

/// What rules read besides the parts.
const SIGNS: &[Metric] = &[
    TtftCallback,
    Total,
    PhaseInput,
    ConnectTcp,
    TokensInput,
    TokensOutput,
    TokensReasoning,
    ReplyChars,
    CacheHitRatio,
    Retries,
    RateLimited,
    GapP50,
    GapMax,
    LongTaskMax,
    StallNetwork,
    StallMainThread,
    VadSplitRate,
    AudioUpstreamRtt,
    AudioPacketLoss,
];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a wait, a phase or a measure of smoothness, so it cannot be diagnosed")]
pub struct NotDiagnosable(Metric);

/// A metric with its parts.
#[derive(Debug, Clone)]
pub struct Subject {
    pub(super) metric: Metric,
    /// The last is the metric itself, and stands for what the others leave of it.
    pub(super) parts: Vec<Metric>,
}

impl Subject {
    pub fn of(metric: Metric) -> Result<Self, NotDiagnosable> {
        if metric.group() == MetricGroup::Context && !INNER.contains(&metric) {
            return Err(NotDiagnosable(metric));
        }
        let request = [CONNECT, BACKEND].concat();
        let visible = [&[PhaseInput], &request[..], &AFTER_OUTPUT].concat();
        let mut parts = match metric {
            TtftVisible => visible,
            TtftCallback => [&[PhaseInput], &request[..]].concat(),
            TtftRequest => request,
            TtftServer => vec![PhaseQueue, PhasePrefill],
            PhaseConnect => CONNECT.into(),
            FirstFeedback => vec![PhaseInput],
            Total | Waited => [&visible[..], &[StallNetwork, StallMainThread]].concat(),
            _ => metric.phases(),
        };
        parts.push(metric);
        Ok(Self { metric, parts })
    }

    /// The metrics that a table needs for this diagnosis.
    pub fn metrics(&self) -> Vec<Metric> {
        let mut metrics = [&self.parts, &INNER[..], SIGNS].concat();
        metrics.sort_unstable();
        metrics.dedup();
        metrics
    }

    pub(super) fn whole(&self, table: &Table, row: usize) -> Option<f64> {
        table.figure(row, self.metric).map(|value| flip(self.metric, value))
    }

    /// The size of a part, or of an inner figure, in a turn that has the metric.
    pub(super) fn size(&self, table: &Table, row: usize, part: Metric) -> Option<f64> {
        // Feedback that is painted before the request leaves holds only that much of the input phase.
        if (self.metric, part) == (FirstFeedback, PhaseInput) {
            return Some(table.figure(row, part)?.min(self.whole(table, row)?));
        }
        if part != self.metric {
            return table.figure(row, part).or(INNER.contains(&part).then_some(0.0));
        }
        let named = &self.parts[..self.parts.len() - 1];
        let taken: f64 = named.iter().filter_map(|&part| table.figure(row, part)).sum();
        Some((self.whole(table, row)? - taken).max(0.0))
    }

    pub(super) fn is_rest(&self, part: Metric) -> bool {
        part == self.metric && self.parts.len() > 1
    }

    /// Whether utterances that were cut in two belong in its diagnosis.
    pub(super) fn counts_splits(&self) -> bool {
        self.metric.group() == MetricGroup::VoiceWait || self.metric == VadSplitRate
    }
}

/// A frame rate is worse when it is lower, so it is judged as the time of a frame, and back.
pub(super) fn flip(metric: Metric, value: f64) -> f64 {
    if matches!(metric, FpsMean | FpsMin) { 1000.0 / value.max(0.1) } else { value }
}

pub(super) struct Guide {
    /// Stands in for the peers' usual value where there are too few of them.
    pub usual: f64,
    /// A smaller excess is never slow, however steady the peers are.
    pub least_excess: f64,
}

pub(super) fn guide(part: Metric) -> Guide {
    let (usual, least_excess) = match part {
        PhaseInput | PhaseParse | PhasePaint | FirstFeedback => (20.0, 150.0),
        ConnectDns | ConnectOther | PhaseConnect => (20.0, 300.0),
        ConnectTcp | PhaseTransit | VoiceNetwork | AudioUpstreamRtt => (60.0, 250.0),
        ConnectTls => (60.0, 400.0),
        PhaseQueue | LlmQueue | VoiceOther => (50.0, 200.0),
        PhasePrefill | VoiceLlm | LlmFirstToken => (400.0, 250.0),
        PhaseWait | TtftServer | VoiceEndpoint | VadUtteranceEnd => (500.0, 250.0),
        PhaseThink => (400.0, 600.0),
        ToolTime | VoiceTools => (200.0, 300.0),
        GcPause => (0.0, 150.0),
        VoiceAsr | VoiceChunking | VoicePlayout | AsrPartialFirst => (150.0, 200.0),
        VoiceTts | TtsFirstAudio | AsrFinal => (250.0, 200.0),
        VoiceWait => (1000.0, 300.0),
        Total => (5000.0, 2000.0),
        Waited | LlmLastToken => (1500.0, 1000.0),
        GapP50 | GapP95 | GapStddev | TimePerToken | PaintGapP95 => (40.0, 60.0),
        StallNetwork | StallMainThread | LongTaskTotal | AudioUnderrunTime => (0.0, 500.0),
        FpsMean | FpsMin => (1000.0 / 60.0, 15.0),
        AudioPacketLoss => (0.0, 0.01),
        AudioSendBacklog => (0.0, 32_000.0),
        _ => match part.unit() {
            Unit::Ms => (50.0, 200.0),
            Unit::Ratio => (0.0, 0.1),
            Unit::Count => (0.0, 8.0),
            Unit::Fps => (0.0, 10.0),
        },
    };
    Guide { usual, least_excess }
}

/// One model is slower than another by nature, so these are compared within a model.
pub(super) fn is_the_models(part: Metric) -> bool {
    is_prefill(part)
        || matches!(part, PhaseWait | TtftServer | Total | LlmLastToken | VoiceWait)
        || matches!(part, GapP50 | GapP95 | TimePerToken)
}

pub(super) fn is_prefill(part: Metric) -> bool {
    matches!(part, PhasePrefill | VoiceLlm | LlmFirstToken)
}

/// Whether a backend that stands still makes the part longer.
pub(super) fn is_the_backends(part: Metric) -> bool {
    BACKEND.contains(&part)
        || matches!(part, TtftServer | PhaseThink | Total | Waited | ToolTime)
        || matches!(part, GapMax | PaintGapMax | StallNetwork)
        || (matches!(part.group(), MetricGroup::VoicePhase | MetricGroup::VoiceStage)
            && part.unit() == Unit::Ms
            && part != VoicePlayout)
}
