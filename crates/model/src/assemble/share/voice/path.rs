//! Cuts the agent's wait into phases along its critical path.
//!
//! The walk goes back from the end. At each point, the work that finished last is what the agent
//! was waiting for, and the walk goes on from where that work began. So work that ran beside the
//! path counts for nothing, and the phases add up by construction.

use std::ops::Range;

use super::stages::Stages;
use crate::assemble::share::layout::Node;
use crate::assemble::{TRIMMABLE_MS, to_microsecond};
use crate::{Metric, Metrics};

struct Work {
    phase: Metric,
    time: Range<f64>,
    /// From when it can have set the next work off. A model asks for a tool before its call ends.
    ready: f64,
    is_answer: bool,
}

impl Work {
    fn new(phase: Metric, time: Range<f64>) -> Self {
        Self { phase, ready: time.end, time, is_answer: false }
    }
}

/// A stage that ran wholly beside the path has 0, and one that no span shows is absent.
pub(super) fn phases(stages: &Stages, start: f64, end: f64) -> Metrics {
    let listening = listening(stages);
    let mut all = replying(stages, start, end);
    all.extend(listening.iter().map(|(phase, time)| Work::new(*phase, time.clone())));
    all.sort_by(|a, b| b.time.end.total_cmp(&a.time.end).then(b.phase.cmp(&a.phase)));

    let mut walk = Walk { phases: seen(stages), start, at: end };
    let mut came_from_synthesis = false;
    for work in all {
        if work.time.start > walk.at || work.ready > walk.at + TRIMMABLE_MS || work.time.end < start
        {
            continue;
        }
        if came_from_synthesis && work.is_answer {
            walk.back_to(work.time.end, Metric::VoiceChunking);
        } else {
            walk.cross_gap(work.time.end, &listening);
        }
        walk.back_to(work.time.start, work.phase);
        came_from_synthesis = work.phase == Metric::VoiceTts;
    }
    walk.cross_gap(start, &listening);
    walk.phases
}

struct Walk {
    phases: Metrics,
    start: f64,
    at: f64,
}

impl Walk {
    fn back_to(&mut self, time: f64, phase: Metric) {
        let time = to_microsecond(time).max(self.start);
        if time < self.at {
            let length = self.phases.entry(phase).or_insert(0.0);
            *length = to_microsecond(*length + self.at - time);
            self.at = time;
        }
    }

    /// Work that starts while the agent still listens, as on a partial transcript, waited for that.
    fn cross_gap(&mut self, time: f64, listening: &[(Metric, Range<f64>)]) {
        for (phase, running) in listening.iter().rev() {
            if running.end >= self.at {
                self.back_to(running.start.max(time), *phase);
            }
        }
        self.back_to(time, Metric::VoiceOther);
    }
}

fn seen(stages: &Stages) -> Metrics {
    let phases = [
        (Metric::VoiceEndpoint, stages.vad.is_some()),
        (Metric::VoiceAsr, stages.asr.is_some()),
        (Metric::VoiceTools, !stages.tools.is_empty()),
        (Metric::VoiceLlm, stages.first_token().is_some()),
        (Metric::VoiceChunking, stages.first_token().is_some() && stages.tts.is_some()),
        (Metric::VoiceTts, stages.tts.is_some()),
        (Metric::VoiceOther, true),
    ];
    phases.into_iter().filter_map(|(phase, is_seen)| is_seen.then_some((phase, 0.0))).collect()
}

/// Recognition is told to finish when endpointing does, so only its time beyond that is its own.
fn listening(stages: &Stages) -> Vec<(Metric, Range<f64>)> {
    let vad = stages.vad.clone().filter(|_| !stages.did_asr_hold_the_release());
    let asr = stages.asr.clone().map(|asr| after(vad.as_ref(), asr));
    let both = [(Metric::VoiceEndpoint, vad), (Metric::VoiceAsr, asr)];
    both.into_iter().filter_map(|(phase, time)| Some((phase, time?))).collect()
}

fn after(first: Option<&Range<f64>>, then: Range<f64>) -> Range<f64> {
    let held_until = first.map(|first| first.end).filter(|&end| end <= then.end);
    held_until.map_or(then.start, |end| end.max(then.start))..then.end
}

fn replying(stages: &Stages, start: f64, end: f64) -> Vec<Work> {
    // Synthesis that ends a moment after the framework's own figure still made the first audio.
    let tts =
        stages.tts.clone().filter(|tts| tts.start < end).map(|tts| tts.start..tts.end.min(end));
    let spoke_at = tts.as_ref().map_or(end, |tts| tts.start);
    let mut all: Vec<Work> = tts.map(|tts| Work::new(Metric::VoiceTts, tts)).into_iter().collect();

    // A filler can be spoken before the model has answered, and then it waited for no call.
    let answering = stages.answering.as_ref().filter(|call| {
        call.start < spoke_at && call.output.is_none_or(|own| own.at <= spoke_at + TRIMMABLE_MS)
    });
    let mut asked_at = spoke_at;
    if let Some(call) = answering {
        let used_at = stages.tts_asked.filter(|at| *at > call.start).unwrap_or(end);
        let answered_at =
            call.output.map_or(call.end.min(spoke_at).min(used_at), |output| output.at);
        let is_its_own = |tool: &&&Node| {
            let is_inside = |parent| call.members.binary_search(&parent).is_ok();
            tool.parent.is_some_and(is_inside) && tool.end() <= answered_at
        };
        // Some SDKs run the tools inside one model span.
        let last_tool =
            stages.tools.iter().filter(is_its_own).max_by(|a, b| a.end().total_cmp(&b.end()));
        all.extend(last_tool.map(|tool| Work {
            ready: call.start,
            ..Work::new(Metric::VoiceLlm, call.start..tool.start)
        }));
        let mut time = last_tool.map_or(call.start, |tool| tool.end())..answered_at;
        if stages.does_the_model_listen && time.start < start {
            time = after(stages.vad.as_ref(), time);
        }
        asked_at = time.start;
        all.push(Work { is_answer: call.output.is_some(), ..Work::new(Metric::VoiceLlm, time) });
    }

    let was_waited_for = |end: f64| end <= asked_at + TRIMMABLE_MS;
    let is_other = |members: &[usize]| answering.is_none_or(|call| call.members[0] != members[0]);
    let earlier =
        stages.calls.iter().filter(|call| is_other(&call.members) && was_waited_for(call.end));
    all.extend(earlier.map(|call| Work {
        ready: call.output.map_or(call.start, |output| output.at),
        ..Work::new(Metric::VoiceLlm, call.start..call.end)
    }));
    let tools = stages.tools.iter().filter(|tool| was_waited_for(tool.end()));
    all.extend(tools.map(|tool| Work::new(Metric::VoiceTools, tool.start..tool.end())));
    all
}
