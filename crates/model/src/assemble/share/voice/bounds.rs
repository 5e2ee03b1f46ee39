//! Finds where an exchange's wait begins and ends, on the axis of its spans.

use super::stated;
use crate::assemble::share::layout::Node;
use crate::assemble::{TRIMMABLE_MS, to_microsecond};
use crate::{DropReason, Dropped, Metric, Moments, Outcome, Stage, Unit};

/// An end of speech this long before the agent did anything is left over from an earlier turn.
const STALE_MS: f64 = 30_000.0;

pub(super) struct Bounds {
    pub speech_end: Option<f64>,
    pub release: Option<f64>,
    /// The first audio left the agent.
    pub audio: Option<f64>,
    /// The end of speech was refused, and so is every figure that counts from it.
    pub is_stale: bool,
}

impl Bounds {
    pub fn of(nodes: &[&Node], is_cut: bool, dropped: &mut Vec<Dropped>) -> Self {
        let moments = |which: fn(&Moments) -> Option<f64>| {
            nodes.iter().filter_map(move |node| Some(node.start + which(&node.span.moments)?))
        };
        let figure = nodes.iter().find_map(|node| stated(node.span, Metric::E2eFirstAudioSent));
        let sent = moments(|of| of.audio_sent).reduce(f64::min);
        // Audio plays in order, also where a later chunk is ready sooner.
        let synthesised = (nodes.iter().filter(|node| !(is_cut && has_false_reading(node))))
            .filter_map(|node| Some((node.start, first_audio_at(node)?)))
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map(|(_, at)| at);
        let last_end = nodes.iter().map(|node| node.end()).fold(0.0, f64::max);

        // One exchange can hold several utterances. The reply answers the last one before it.
        let latest = |which, until: Option<f64>| {
            let in_time = moments(which).filter(|at| until.is_none_or(|until| *at <= until));
            in_time.reduce(f64::max).or_else(|| moments(which).reduce(f64::min))
        };
        let (speech_end, audio) = match (figure, sent) {
            (Some(wait), Some(sent)) => (Some(sent - wait), Some(sent)),
            (Some(wait), None) => {
                let stated = latest(|of| of.speech_end, Some(last_end - wait));
                let end = stated.unwrap_or_else(|| synthesised.unwrap_or(last_end) - wait);
                (Some(end), Some(end + wait))
            }
            (None, _) => (latest(|of| of.speech_end, sent.or(synthesised)), sent.or(synthesised)),
        };

        let mut bounds = Self {
            speech_end: speech_end.map(to_microsecond),
            release: latest(|of| of.release, audio).map(to_microsecond),
            audio: audio.map(to_microsecond),
            is_stale: false,
        };
        bounds.refuse_the_impossible(nodes, dropped);
        bounds
    }

    fn refuse_the_impossible(&mut self, nodes: &[&Node], dropped: &mut Vec<Dropped>) {
        let mut refuse = |metric: Metric, message: String| {
            dropped.push(Dropped::new(metric.name(), DropReason::Impossible, message));
        };
        if let Some(idle) = self.speech_end.map(|end| first_work_after(nodes, end) - end)
            && idle > STALE_MS
        {
            let message = format!(
                "speech ended {idle:.0} ms before the agent began, so in an earlier exchange"
            );
            refuse(Metric::E2eFirstAudioSent, message);
            (self.speech_end, self.is_stale) = (None, true);
        }
        let Some(audio) = self.audio else { return };
        for (start, metric) in [
            (&mut self.speech_end, Metric::E2eFirstAudioSent),
            (&mut self.release, Metric::E2eFromRelease),
        ] {
            if let Some(at) = start.take_if(|at| !Unit::Ms.admits(audio - *at)) {
                let wait = to_microsecond(audio - at);
                refuse(metric, format!("the first audio is {wait} ms from the start of the wait"));
            }
        }
    }

    pub fn start(&self) -> Option<f64> {
        self.speech_end.or(self.release)
    }

    pub fn wait(&self) -> Option<(Metric, f64)> {
        let metric = match self.speech_end {
            Some(_) => Metric::E2eFirstAudioSent,
            None => Metric::E2eFromRelease,
        };
        Some((metric, to_microsecond(self.audio? - self.start()?)))
    }
}

pub(super) fn first_audio_at(node: &Node) -> Option<f64> {
    let output = node.span.first_output.filter(|_| node.span.stage == Stage::Tts)?;
    Some(node.start + output.ms)
}

/// An interruption stops a framework's timer, which then reports the time so far as a first output.
fn has_false_reading(node: &Node) -> bool {
    let is_at_the_end = |ms| ms >= node.span.duration - TRIMMABLE_MS;
    node.span.outcome != Outcome::Ok
        && node.span.first_output.is_some_and(|output| is_at_the_end(output.ms))
}

/// Without any stage's span, it is the start of the exchange's own.
fn first_work_after(nodes: &[&Node], speech_end: f64) -> f64 {
    use Stage::{Asr, Llm, Retrieval, Tool, Tts};
    let work = nodes.iter().filter(|node| {
        matches!(node.span.stage, Asr | Retrieval | Tool | Llm | Tts) && node.end() >= speech_end
    });
    work.map(|node| node.start).reduce(f64::min).unwrap_or(0.0)
}
