//! Sets of rules to start from.

use tokenglass_model::Dimension;

use super::ScopedBudget;

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    /// The kind of turn that its rules are about, unless that is any.
    kind: Option<&'static str>,
    rules: &'static [&'static [&'static str]],
}

const FIRST_FEEDBACK: &str = "first_feedback p95 <= 100ms";

const WHILE_STREAMING: &[&str] = &[
    // A pause before every tenth update is a tenth of the gaps, so their P95 shows it.
    "paint_gap.p95 p90 <= 100ms",
    "long_task.max p95 <= 200ms",
    "jank.ratio p95 <= 5%",
    "total p90 <= 30s",
];

const VOICE: &[&str] = &[
    "e2e.first_audio p99 <= 1500ms",
    "e2e.first_audio_sent p99 <= 1500ms",
    "audio.upstream.rtt p99 <= 300ms",
    "asr.partial_first p99 <= 200ms",
    "asr.final p99 <= 1500ms",
    "asr.partials p99 <= 5",
    "llm.first_token p99 <= 600ms",
    "llm.last_token p99 <= 3000ms",
    "tts.first_audio p99 <= 500ms",
];

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "chat",
        kind: Some("chat"),
        rules: &[&[FIRST_FEEDBACK, "ttft.visible p90 <= 1s"], WHILE_STREAMING],
    },
    Preset {
        name: "chat-fast",
        kind: Some("chat"),
        rules: &[&[FIRST_FEEDBACK, "ttft.visible p90 <= 400ms"], WHILE_STREAMING],
    },
    Preset { name: "voice", kind: Some("voice"), rules: &[VOICE] },
    Preset { name: "cache", kind: None, rules: &[&["cache.hit_ratio p50 >= 60%"]] },
];

impl Preset {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let valid: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
            format!("unknown preset; the valid ones are {}", valid.join(", "))
        })
    }

    pub fn budgets(&self) -> impl Iterator<Item = ScopedBudget> {
        self.rules.concat().into_iter().map(|rule| ScopedBudget {
            scope: self.kind.iter().map(|&kind| (Dimension::Kind, vec![kind.into()])).collect(),
            preset: Some(self.name),
            ..ScopedBudget::new(rule.parse().expect("a test reads every preset"))
        })
    }
}
