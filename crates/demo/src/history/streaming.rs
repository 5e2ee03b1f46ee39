//! The rest of a simulated turn: how its reply streamed.

use tokenglass_model::{ClientReport, Metric, Outcome, StallCause, Timeline};

use super::dice::Dice;
use super::people::Person;

const BUCKET_MS: f64 = 200.0;
const STALL_MS: f64 = 200.0;
const FRAME_MS: f64 = 1000.0 / 60.0;

pub fn stream(
    report: &mut ClientReport,
    start: f64,
    person: &Person,
    has_slow_renderer: bool,
    dice: &mut Dice,
) {
    let strain = person.device.slowness * if has_slow_renderer { 2.5 } else { 1.0 };
    let gap = dice.around(24.0, 0.15);
    let buckets = dice.between(10.0, 36.0).round() as usize;
    let mut timeline = Timeline {
        start,
        bucket_ms: BUCKET_MS,
        arrivals: Vec::new(),
        fps: Vec::new(),
        long_tasks: Vec::new(),
        stalls: Vec::new(),
    };

    let mut held_back = 0.0;
    for index in 0..buckets {
        let at = start + index as f64 * BUCKET_MS;
        let task =
            dice.chance(0.006 * strain).then(|| 50.0 + dice.around(9.0 * strain, 0.5).round());
        timeline.long_tasks.extend(task.map(|length| (at, length)));
        let stall = match task {
            Some(length) if length >= STALL_MS => Some((at, length, StallCause::MainThread)),
            _ => (dice.chance(if person.has_weak_network { 0.15 } else { 0.004 }))
                .then(|| (at, STALL_MS + dice.around(40.0, 0.5).round(), StallCause::Network)),
        };
        timeline.stalls.extend(stall);
        held_back += dice.around(BUCKET_MS / gap, 0.12);
        let delivered = if stall.is_some() { 0.0 } else { std::mem::take(&mut held_back) };
        timeline.arrivals.push(delivered.round() as u32);
        let blocked = task.unwrap_or(0.0).min(BUCKET_MS);
        timeline.fps.push(Some((60.0 * (1.0 - blocked / BUCKET_MS)).round()));
    }

    summarise(report, &timeline, gap, person.uses_chromium());
    let ending = [(0.975, Outcome::Ok), (0.02, Outcome::Cancelled), (0.005, Outcome::Truncated)];
    report.outcome = dice.pick(&ending);
    report.marks.end = report.marks.visible.map(|at| at.max(start + buckets as f64 * BUCKET_MS));
    if !person.uses_chromium() {
        timeline.long_tasks.clear();
    }
    report.timeline = Some(timeline);
}

/// Gives the measures that a page would have read from such a timeline.
fn summarise(report: &mut ClientReport, timeline: &Timeline, gap: f64, sees_long_tasks: bool) {
    let tasks = || timeline.long_tasks.iter().map(|&(_, length)| length);
    let longest_task = tasks().fold(0.0, f64::max);
    let stalled = |cause| {
        timeline
            .stalls
            .iter()
            .filter(|stall| stall.2 == cause)
            .fold(0.0, |sum, stall| sum + stall.1)
    };
    let longest_gap = timeline.stalls.iter().fold(longest_task.max(gap * 2.2), |a, b| a.max(b.1));
    let rates = || timeline.fps.iter().flatten();
    let frames = (rates().sum::<f64>() * BUCKET_MS / 1000.0).max(1.0);
    let janky = tasks().count() as f64;
    let tokens = f64::from(timeline.arrivals.iter().sum::<u32>());
    let worst_2_s = (timeline.fps.windows(10))
        .map(|window| window.iter().flatten().sum::<f64>() / 10.0)
        .fold(60.0, f64::min);

    report.measures.extend([
        (Metric::GapP50, gap),
        (Metric::GapP95, gap * 1.7),
        (Metric::GapMax, longest_gap),
        (Metric::TimePerToken, gap),
        (Metric::PaintGapP95, if janky * 20.0 > tokens { longest_task } else { gap + FRAME_MS }),
        (Metric::PaintGapMax, longest_gap + FRAME_MS),
        (Metric::RenderLagMax, longest_task + FRAME_MS),
        (Metric::StallNetwork, stalled(StallCause::Network)),
        (Metric::StallMainThread, stalled(StallCause::MainThread)),
        (Metric::FpsMean, rates().sum::<f64>() / timeline.fps.len() as f64),
        (Metric::FpsMin, worst_2_s),
        (Metric::JankCount, janky),
        (Metric::JankRatio, (janky / frames).min(1.0)),
        (Metric::TokensOutput, tokens),
        (Metric::ReplyChars, tokens * 4.0),
    ]);
    if sees_long_tasks {
        let total = tasks().fold(0.0, |sum, length| sum + length);
        report
            .measures
            .extend([(Metric::LongTaskMax, longest_task), (Metric::LongTaskTotal, total)]);
    }
}
