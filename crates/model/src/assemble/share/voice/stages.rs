//! Picks the work of each stage that led to the reply, and reads its figures.

use std::ops::Range;

use super::bounds::{Bounds, first_audio_at};
use super::stated;
use crate::assemble::share::calls::{self, Call};
use crate::assemble::share::layout::Node;
use crate::assemble::{TRIMMABLE_MS, to_microsecond};
use crate::{DropReason, Dropped, Metric, Metrics, Outcome, Stage, Unit};

/// A framework's timers and its spans disagree by a few turns of its event loop.
pub(super) const SLACK_MS: f64 = 25.0;

/// Times are on the axis of the exchange's spans.
pub(super) struct Stages<'a> {
    pub vad: Option<Range<f64>>,
    pub asr: Option<Range<f64>>,
    /// Retrieval and tool calls, whether or not the reply waited for them.
    pub tools: Vec<&'a Node<'a>>,
    /// Without those that were thrown away, as a speculative one may be.
    pub calls: Vec<Call>,
    pub answering: Option<Call>,
    /// From the first request for speech to its first audio.
    pub tts: Option<Range<f64>>,
    /// That request, which is known also where the time of its audio is not.
    pub tts_asked: Option<f64>,
    /// A speech-to-speech model may open its response while the person still speaks.
    pub does_the_model_listen: bool,
    /// Only the framework's figure gives the end of `vad`, and that includes waiting for `asr`.
    is_vad_stated: bool,
    recogniser: Option<&'a Node<'a>>,
}

impl<'a> Stages<'a> {
    pub fn of(nodes: &[&'a Node<'a>], calls: &[Call], bounds: &Bounds) -> Self {
        let start = bounds.start().unwrap_or(f64::MIN);
        let of_stage = |stage| {
            nodes
                .iter()
                .copied()
                .filter(move |node| node.span.stage == stage && node.end() >= start)
        };
        let from_speech_end = |metric| {
            let mut others = nodes.iter().filter(|node| node.span.stage != Stage::Asr);
            let ms = others.find_map(|node| stated(node.span, metric))?;
            bounds.speech_end.map(|end| end..end + ms)
        };
        let clipped = |node: &Node| node.start.max(start)..node.end();

        let detector = last_in_time(of_stage(Stage::Vad), bounds.audio);
        let recogniser = last_in_time(of_stage(Stage::Asr), bounds.audio);
        let tts = synthesis(of_stage(Stage::Tts).collect(), start, bounds.audio);

        let spoke_at = tts.as_ref().map(|tts| tts.start).or(bounds.audio);
        let is_kept = |call: &&Call| {
            let is_given_up = matches!(call.outcome, Outcome::Cancelled | Outcome::Interrupted);
            let is_thrown_away = is_given_up && spoke_at.is_some_and(|at| call.end < at);
            !is_thrown_away && call.end >= start
        };
        let calls: Vec<Call> = calls::of_reply(calls).filter(is_kept).cloned().collect();
        Self {
            vad: detector.map(clipped).or_else(|| from_speech_end(Metric::VadUtteranceEnd)),
            asr: recogniser.map(clipped).or_else(|| from_speech_end(Metric::AsrFinal)),
            tools: of_stage(Stage::Retrieval).chain(of_stage(Stage::Tool)).collect(),
            answering: calls::answering(&calls, spoke_at.or(Some(f64::MAX))).cloned(),
            calls,
            tts,
            tts_asked: of_stage(Stage::Tts).map(|node| node.start).reduce(f64::min),
            does_the_model_listen: bounds.audio.is_some()
                && nodes.iter().all(|node| node.span.stage != Stage::Tts),
            is_vad_stated: detector.is_none(),
            recogniser,
        }
    }

    pub fn first_token(&self) -> Option<f64> {
        Some(self.answering.as_ref()?.output?.at)
    }

    /// The turn was released the moment that its transcript came, so that is what it waited for.
    pub fn did_asr_hold_the_release(&self) -> bool {
        let ends = self.vad.as_ref().zip(self.asr.as_ref());
        self.is_vad_stated && ends.is_some_and(|(vad, asr)| (vad.end - asr.end).abs() <= SLACK_MS)
    }

    pub fn figures(
        &self,
        nodes: &[Node],
        bounds: &Bounds,
        outcome: Outcome,
        dropped: &mut Vec<Dropped>,
    ) -> Metrics {
        let anywhere = |metric| nodes.iter().rev().find_map(|node| stated(node.span, metric));
        let of_asr = |metric| {
            self.recogniser.and_then(|node| stated(node.span, metric)).or(anywhere(metric))
        };
        let vad = (self.vad.as_ref().zip(bounds.speech_end).map(|(vad, end)| vad.end - end))
            .or(anywhere(Metric::VadUtteranceEnd).filter(|_| !bounds.is_stale));
        let figures = [
            (Metric::VadUtteranceEnd, vad),
            (Metric::AsrPartialFirst, of_asr(Metric::AsrPartialFirst)),
            (Metric::AsrPartials, of_asr(Metric::AsrPartials)),
            (Metric::AsrFinal, self.final_transcript(nodes, bounds, dropped)),
            (Metric::TtsFirstAudio, self.tts.as_ref().map(|tts| tts.end - tts.start)),
        ];
        (figures.into_iter().chain(self.model_figures(nodes, bounds, outcome, dropped)))
            .filter_map(|(metric, value)| Some((metric, to_microsecond(value?))))
            .filter(|&(_, value)| Unit::Ms.admits(value))
            .collect()
    }

    fn final_transcript(
        &self,
        nodes: &[Node],
        bounds: &Bounds,
        dropped: &mut Vec<Dropped>,
    ) -> Option<f64> {
        if bounds.is_stale {
            return None;
        }
        let length = self.asr.as_ref().map(|asr| asr.end - asr.start);
        match self.recogniser {
            Some(node) if node.span.outcome != Outcome::Ok => None,
            // A span that began before an unknown end of speech holds some of the speech.
            Some(node) => stated(node.span, Metric::AsrFinal).or(length.filter(|_| {
                bounds.speech_end.is_some() || bounds.release.is_some_and(|at| node.start >= at)
            })),
            None if length.is_none() && nodes.iter().any(|node| node.span.stage == Stage::Asr) => {
                let message = "no transcript came after speech had ended";
                dropped.push(Dropped::new(
                    Metric::AsrFinal.name(),
                    DropReason::Impossible,
                    message,
                ));
                None
            }
            None => length.or(nodes.iter().find_map(|node| stated(node.span, Metric::AsrFinal))),
        }
    }

    fn model_figures(
        &self,
        nodes: &[Node],
        bounds: &Bounds,
        outcome: Outcome,
        dropped: &mut Vec<Dropped>,
    ) -> Vec<(Metric, Option<f64>)> {
        let Some(call) = &self.answering else { return Vec::new() };
        let is_cut = matches!(outcome, Outcome::Interrupted | Outcome::Cancelled);
        let had_answered =
            bounds.audio.is_some() || self.first_token().is_some_and(|at| at < call.end - SLACK_MS);
        if is_cut && !had_answered {
            if call.output.is_some() {
                let message = "the interruption may have stopped this timer before any output";
                let field = Metric::LlmFirstToken.name();
                dropped.push(Dropped::new(field, DropReason::Ambiguous, message));
            }
            return Vec::new();
        }

        let start = bounds
            .start()
            .filter(|_| self.does_the_model_listen)
            .map_or(call.start, |at| at.max(call.start));
        let ran_to_the_cut =
            is_cut && nodes.first().is_some_and(|all| call.end >= all.end() - SLACK_MS);
        let is_whole = call.outcome == Outcome::Ok && !ran_to_the_cut && call.end > call.start;
        let queue = call.members.iter().find_map(|&at| stated(nodes[at].span, Metric::PhaseQueue));
        vec![
            (Metric::LlmFirstToken, self.first_token().map(|at| at - start)),
            (Metric::LlmLastToken, is_whole.then_some(call.end - start)),
            (Metric::LlmQueue, queue),
        ]
    }
}

/// The last to end before the first audio, else the first to end.
fn last_in_time<'a>(
    nodes: impl Iterator<Item = &'a Node<'a>> + Clone,
    audio: Option<f64>,
) -> Option<&'a Node<'a>> {
    let until = audio.unwrap_or(f64::MAX);
    let by_end = |a: &&Node, b: &&Node| a.end().total_cmp(&b.end());
    let begun = nodes.filter(|node| node.start <= until);
    let in_time = begun.clone().filter(|node| node.end() <= until + TRIMMABLE_MS);
    in_time.max_by(by_end).or_else(|| begun.min_by(by_end))
}

/// A span that opens before it is given text states its own figure, which counts back from its audio.
fn synthesis(mut nodes: Vec<&Node>, start: f64, audio: Option<f64>) -> Option<Range<f64>> {
    let audio = audio?;
    nodes.sort_by(|a, b| a.start.total_cmp(&b.start));
    let stretch = |node: &Node| {
        let figure = stated(node.span, Metric::TtsFirstAudio);
        let end = first_audio_at(node).or(figure.map(|_| audio.min(node.end())))?;
        let in_time = node.start <= audio && (start..=audio + SLACK_MS).contains(&end);
        in_time.then(|| figure.map_or(node.start, |ms| end - ms)..end)
    };
    let first = nodes
        .iter()
        .copied()
        .filter_map(stretch)
        .min_by(|a, b| a.start.total_cmp(&b.start).then(a.end.total_cmp(&b.end)))?;
    let failed_before = nodes
        .iter()
        .filter(|node| node.span.outcome == Outcome::Error && node.end() <= first.start + SLACK_MS);
    Some(failed_before.map(|node| node.start.max(start)).fold(first.start, f64::min)..first.end)
}
