//! What the Python package's observers add to a framework's exchange: a span of no length, whose
//! `*_ms` attributes count from its start.

use tokenglass_model::{Dimension, Metric, Moments};

use crate::reading::{MS, Reading};

const SPLIT: &str = "voice.split";

pub(super) fn read(span: &mut Reading) {
    if span.sent.name != b"observed" {
        return;
    }
    let moment = |key| span.attributes.number(key).filter(|ms| ms.is_finite());
    span.span.moments = Moments {
        speech_end: moment("voice.speech_end_ms"),
        release: moment("voice.release_ms"),
        audio_sent: moment("voice.audio_sent_ms"),
    };
    span.stated_duration(Metric::AsrPartialFirst, "voice.partial_first_ms", MS);
    span.figure(Metric::AsrPartials, &["voice.partials"]);
    let is_split = span.attributes.has(SPLIT).then(|| span.attributes.is_true(SPLIT));
    span.measure(Metric::VadSplitRate, SPLIT, is_split.map(f64::from));
    span.label(Dimension::AsrModel, &["voice.asr_model"]);
}
