//! Cuts the silence that a client heard into phases that add up to it.

use super::phases::trim;
use super::share::AgentView;
use super::{TRIMMABLE_MS, to_microsecond};
use crate::{DropReason, Dropped, Marks, Metric, Metrics};

/// The page and the agent each find the end of speech for themselves, to within a frame or two.
/// On a fast network that can make the agent's time seem to reach into playout.
const DISAGREEMENT_MS: f64 = 50.0;

/// `stated_playout` is the page's own figure, and `metrics` all else that the turn has.
pub(super) fn cut(
    marks: &Marks,
    stated_playout: Option<f64>,
    metrics: &Metrics,
    agent: Option<&AgentView>,
    dropped: &mut Vec<Dropped>,
) -> Metrics {
    let (total, of_agent) = match (marks.audible, marks.visible) {
        (Some(heard), _) => (heard, agent.map(|agent| &agent.phases_to_audio)),
        (None, Some(read)) => (read, agent.map(|agent| &agent.phases_to_text)),
        (None, None) => {
            return agent.map(|agent| agent.phases_to_audio.clone()).unwrap_or_default();
        }
    };
    let mut phases = fit(of_agent.cloned().unwrap_or_default(), total, dropped);
    let rest = to_microsecond(total - phases.values().sum::<f64>()).max(0.0);

    let playout = playout(marks, stated_playout, metrics).and_then(|ms| {
        if ms <= rest + if phases.is_empty() { TRIMMABLE_MS } else { DISAGREEMENT_MS } {
            return Some(to_microsecond(ms.min(rest)));
        }
        let message = format!("{ms} ms does not fit in the {rest} ms that the wait leaves for it");
        dropped.push(Dropped::new(
            Metric::VoicePlayout.name(),
            DropReason::ExceedsStretch,
            message,
        ));
        None
    });
    let is_explained =
        playout.is_some() && !phases.is_empty() && metrics.contains_key(&Metric::E2eFirstAudioSent);
    let remainder = if is_explained { Metric::VoiceNetwork } else { Metric::VoiceWait };
    phases.insert(remainder, to_microsecond(rest - playout.unwrap_or(0.0)));
    phases.extend(playout.map(|ms| (Metric::VoicePlayout, ms)));
    phases
}

/// WebRTC does not say when audio arrives, but it does say how long audio waits.
fn playout(marks: &Marks, stated: Option<f64>, metrics: &Metrics) -> Option<f64> {
    let audible = marks.audible?;
    let buffered = metrics
        .get(&Metric::AudioJitterBuffer)
        .map(|buffer| buffer + metrics.get(&Metric::AudioOutputLatency).unwrap_or(&0.0));
    marks
        .audio_received
        .map(|received| audible - received)
        .or(stated)
        .or(buffered)
        .map(to_microsecond)
}

/// Makes the agent's phases fit into `total`, by trimming or dropping them.
fn fit(phases: Metrics, total: f64, dropped: &mut Vec<Dropped>) -> Metrics {
    let sum = to_microsecond(phases.values().sum());
    if sum > total + TRIMMABLE_MS {
        let message = format!("the agent's {sum} ms do not fit in the page's {total} ms");
        dropped.push(Dropped::new("voice phases", DropReason::ExceedsStretch, message));
        return Metrics::new();
    }
    trim(phases.into_iter().collect(), sum - total)
}
