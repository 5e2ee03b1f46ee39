//! Chooses the rule for a part that is slow.

use tokenglass_model::Metric::{self, *};
use tokenglass_model::{Basis, Dimension, MetricGroup};

use super::signs::{LONG_PROMPT_TOKENS, LONG_REASONING_TOKENS, Link, came_in_clumps, missed_cache};
use super::{Judge, SlowPart};
use crate::diagnosis::Rule;
use crate::diagnosis::parts::is_prefill;
use crate::diagnosis::sample::evenly;

/// A handshake takes a few round trips, so a weak network explains only so much of one.
const ROUND_TRIPS_PER_HANDSHAKE: f64 = 3.0;
/// How much more than usual a prompt or its reasoning must be to explain anything.
const UNUSUAL: f64 = 1.5;
const NEIGHBOURS_EACH_WAY: usize = 4;
const FEWEST_NEIGHBOURS: usize = 3;
const NEIGHBOURHOOD_MS: i64 = 15 * 60_000;

impl Judge<'_> {
    /// Absent where the excess is only to be expected.
    pub(super) fn rule(&self, row: usize, slow: &SlowPart) -> Option<Rule> {
        let part = slow.part;
        let figure = |metric| self.table.figure(row, metric).unwrap_or(0.0);
        let label = |dimension| self.table.label(row, &dimension);
        let network = match self.network.link(row) {
            Link::Bad => Some(Rule::BadNetwork),
            Link::Weak => Some(Rule::WeakNetwork),
            Link::Fine => None,
        };
        let cold = (label(Dimension::ColdStart) == Some("true")).then_some(Rule::ColdStart);
        let was_refused =
            figure(RateLimited) + figure(Retries) > 0.0 || label(Dimension::Status) == Some("429");
        let backend = cold.or(was_refused.then_some(Rule::Retried));
        let split = (figure(VadSplitRate) > 0.0).then_some(Rule::Split);
        let clumps = came_in_clumps(self.table, row).then_some(Rule::Clumps);
        let round_trip = self.network.round_trip(row).unwrap_or(0.0);
        let within_round_trips =
            network.filter(|_| slow.excess <= ROUND_TRIPS_PER_HANDSHAKE * round_trip);

        Some(match part {
            PhaseInput => Rule::Input,
            ConnectTcp => network.unwrap_or(Rule::NoRoundTrip),
            ConnectTls | PhaseConnect => within_round_trips.unwrap_or(Rule::Tls),
            ConnectDns => within_round_trips.unwrap_or(Rule::Dns),
            ConnectOther => within_round_trips.unwrap_or(Rule::SetUp),
            PhaseQueue => backend.unwrap_or(Rule::Queue),
            LlmQueue => Rule::Queue,
            _ if is_prefill(part) => return backend.or_else(|| self.prefill_rule(row, slow)),
            PhaseTransit => clumps.or(cold).or(network).unwrap_or(Rule::NoRoundTrip),
            PhaseWait | VoiceWait | Waited => (backend.or(within_round_trips))
                .or(clumps.filter(|_| self.peers_stream(row)))
                .unwrap_or(Rule::NoBackend),
            TtftServer => backend.unwrap_or(Rule::NoBackend),
            PhaseThink if self.table.figure(row, TokensReasoning) == Some(0.0) => Rule::Tools,
            PhaseThink => Rule::Reasoning,
            PhaseParse | PhasePaint => Rule::Render,
            FirstFeedback if figure(LongTaskMax) >= slow.excess / 2.0 => Rule::Render,
            FirstFeedback => Rule::NoFeedback,
            GcPause => Rule::Paused,
            ToolTime | VoiceTools => cold.unwrap_or(Rule::Tools),

            // Audio that comes late or with holes holds up whatever listens to it.
            VoiceEndpoint | VadUtteranceEnd => {
                split.or(network).or(cold).unwrap_or(Rule::Endpointing)
            }
            VoiceAsr | AsrFinal | AsrPartialFirst | AsrPartials => {
                split.or(within_round_trips).or(cold).unwrap_or(Rule::Recognition)
            }
            VadSplitRate => Rule::Split,
            VoiceChunking => Rule::Chunking,
            VoiceTts | TtsFirstAudio => cold.unwrap_or(Rule::Synthesis),
            VoiceOther => backend.or(split).or(within_round_trips).unwrap_or(Rule::NoSpan),
            VoiceNetwork => network.or(cold).unwrap_or(Rule::NoRoundTrip),
            VoicePlayout | AudioOutputLatency => network.unwrap_or(Rule::Playout),
            _ if part.group() == MetricGroup::Audio => network.unwrap_or(Rule::NoRoundTrip),

            Total | LlmLastToken | TimePerToken => backend.unwrap_or(Rule::SlowStream),
            StallNetwork => network.or(clumps).unwrap_or(Rule::SlowStream),
            GapP50 | GapP95 | GapMax | GapStddev | PaintGapP95 | PaintGapMax => {
                let own_stalls = figure(StallMainThread);
                let was_busy = own_stalls > figure(StallNetwork)
                    || (figure(StallNetwork) == 0.0 && figure(LongTaskMax) >= slow.excess / 2.0);
                was_busy.then_some(Rule::Render).or(network).or(clumps).unwrap_or(Rule::SlowStream)
            }
            LongTaskMax | LongTaskTotal if figure(PhaseInput) >= slow.excess / 2.0 => Rule::Input,
            _ if part.group() == MetricGroup::Smoothness => Rule::Render,
            _ => Rule::NoMark,
        })
    }

    /// Prefill holds the vendor's queue wherever the vendor reports none.
    fn prefill_rule(&self, row: usize, slow: &SlowPart) -> Option<Rule> {
        let is_engines =
            self.table.label(row, &Dimension::ServerBasis) == Some(Basis::Engine.name());
        if !is_engines && self.is_in_a_crowd(row, slow) {
            return Some(Rule::HiddenQueue);
        }
        if let Some(rule) = self.prompt_rule(row) {
            return Some(rule);
        }
        let Some(tokens) = self.table.figure(row, TokensInput) else { return Some(Rule::NoUsage) };
        let growth = self.peers.of(row).prompts.tokens.map_or(1.0, |usual| tokens / usual.max(1.0));
        let is_in_proportion = slow.excess <= slow.spread.usual * (growth - 1.0);
        (!is_in_proportion).then_some(if is_engines { Rule::SlowEngine } else { Rule::HiddenQueue })
    }

    /// What in the request itself would make the model slow to start.
    fn prompt_rule(&self, row: usize) -> Option<Rule> {
        let prompts = &self.peers.of(row).prompts;
        let is_above = |metric, limit: f64, usual: Option<f64>| {
            let value = self.table.figure(row, metric);
            value.is_some_and(|value| value > limit.max(UNUSUAL * usual.unwrap_or(0.0)))
        };
        // Reasoning that is not streamed passes before the first output.
        let thought_unseen = self.table.figure(row, PhaseThink).unwrap_or(0.0) == 0.0
            && is_above(TokensReasoning, LONG_REASONING_TOKENS, prompts.reasoning);
        // Without peers, nothing says that this prompt could have been cached.
        let missed = missed_cache(self.table, row) == Some(true)
            && prompts.hit_ratio.is_some()
            && !prompts.are_misses_harmless;
        (thought_unseen.then_some(Rule::Reasoning))
            .or(is_above(TokensInput, LONG_PROMPT_TOKENS, prompts.tokens)
                .then_some(Rule::LongPrompt))
            .or(missed.then_some(Rule::CacheMiss))
    }

    /// Whether most ordinary requests to the model were slow at about the same time.
    fn is_in_a_crowd(&self, row: usize, slow: &SlowPart) -> bool {
        let rows = &self.peers.of(row).rows;
        let place = rows.partition_point(|&other| other < row);
        let around = place.saturating_sub(NEIGHBOURS_EACH_WAY)..=place + NEIGHBOURS_EACH_WAY;
        let started_at = self.table.started_at(row);
        let neighbours = (around.filter_map(|place| rows.get(place).copied()))
            .filter(|&other| other != row && self.prompt_rule(other).is_none())
            .filter(|&other| {
                self.table.started_at(other).ms_since(started_at).abs() <= NEIGHBOURHOOD_MS
            })
            .filter_map(|other| self.table.figure(other, slow.part));
        let (count, slow_ones) = neighbours.fold((0, 0), |(count, slow_ones), ms| {
            (count + 1, slow_ones + usize::from(ms > slow.spread.fence))
        });
        count >= FEWEST_NEIGHBOURS && slow_ones * 2 > count
    }

    /// A reply that comes whole is no sign of buffering in an app that never streams.
    fn peers_stream(&self, row: usize) -> bool {
        let rows = &self.peers.of(row).rows;
        evenly(rows, 2 * NEIGHBOURS_EACH_WAY).any(|other| {
            self.table.figure(other, GapP50).is_some() && !came_in_clumps(self.table, other)
        })
    }

    /// What the turn's peers usually show, where rules compared with it.
    pub(in crate::diagnosis) fn usual_sign(&self, row: usize, metric: Metric) -> Option<f64> {
        let prompts = &self.peers.of(row).prompts;
        match metric {
            TokensInput => prompts.tokens,
            CacheHitRatio => prompts.hit_ratio,
            TokensReasoning => prompts.reasoning,
            _ => None,
        }
    }

    /// A figure in support of a rule. The round trip may come from the person's other turns.
    pub(in crate::diagnosis) fn sign(&self, row: usize, metric: Metric) -> Option<f64> {
        match metric {
            ConnectTcp if self.table.figure(row, AudioUpstreamRtt).is_some() => None,
            ConnectTcp => self.network.round_trip(row),
            _ => self.table.figure(row, metric),
        }
    }
}
