//! What chat and voice turns share: a look-up, a call to a model, and pauses.

use serde_json::json;
use tokenglass_model::Dimension;

use crate::dice::Dice;
use crate::incident::Planting;
use crate::wire::Trace;
use crate::world::Visit;
use crate::{Fault, World};

const MS_PER_UNCACHED_TOKEN: f64 = 0.07;
const SHARE_RETRIED: f64 = 0.001;
const SHARE_WITH_A_MINOR_PAUSE: f64 = 0.05;

pub(crate) struct Backend {
    pub lookup: f64,
    /// An attempt that was refused, with the wait after it.
    refused: f64,
    pub queue: f64,
    pub prefill: f64,
    input: f64,
    cached: f64,
}

impl Backend {
    pub fn draw(world: &World, visit: &Visit, planting: &mut Planting, dice: &mut Dice) -> Self {
        let feature = visit.labels[&Dimension::Feature].as_str();
        let usual_lookup = if feature == "search" { 110.0 } else { 15.0 };
        let own = dice.around(if feature == "summarise" { 2600.0 } else { 1200.0 }, 0.45);
        let mut cached =
            if dice.chance(world.cache_misses) { 0.0 } else { own * dice.between(0.6, 0.95) };
        let model = &visit.labels[&Dimension::Model];
        let base = if model.ends_with("large") { 330.0 } else { 170.0 };
        let mut prefill = world.stage(base + MS_PER_UNCACHED_TOKEN * (own - cached), 0.25, dice);

        let (missed, longer) =
            (planting.delay(Fault::CacheMiss, dice), planting.delay(Fault::LongPrompt, dice));
        prefill += missed + longer;
        if missed > 0.0 {
            cached = 0.0;
        }
        let ordinary_retry = if dice.chance(SHARE_RETRIED) { dice.around(700.0, 0.5) } else { 0.0 };
        Self {
            lookup: world.stage(usual_lookup, 0.45, dice) + planting.delay(Fault::SlowTool, dice),
            refused: ordinary_retry + planting.delay(Fault::RateLimit, dice),
            queue: world.stage(25.0, 0.7, dice) + planting.delay(Fault::Queue, dice),
            prefill,
            input: own + longer / MS_PER_UNCACHED_TOKEN,
            cached,
        }
    }

    pub fn until_first_token(&self) -> f64 {
        self.lookup + self.refused + self.queue + self.prefill
    }

    /// `rest` is the time from the first token to the last.
    pub fn trace(&self, world: &World, visit: &Visit, trace: &mut Trace, start: f64, rest: f64) {
        trace.span("retrieval", start, self.lookup, Vec::new());
        let called = start + self.lookup;
        if self.refused > 0.0 {
            let attempt = self.refused.min(60.0);
            trace.span("llm", called, attempt, vec![("http.response.status_code", json!(429))]);
        }
        let first_token = self.queue + self.prefill;
        let mut attributes = vec![
            ("gen_ai.request.model", json!(visit.labels[&Dimension::Model])),
            ("gen_ai.provider.name", json!(visit.labels[&Dimension::Provider])),
            ("gen_ai.usage.input_tokens", json!(self.input as u64)),
            ("gen_ai.usage.cache_read.input_tokens", json!(self.cached as u64)),
            ("llm.first_token_ms", json!(first_token)),
        ];
        attributes.extend(world.reports_queue.then(|| ("llm.queue_ms", json!(self.queue))));
        trace.span("llm", called + self.refused, first_token + rest, attributes);
    }
}

/// Reports a planted pause, and now and then a harmless one.
pub(crate) fn trace_pause(
    world: &World,
    trace: &mut Trace,
    pause: Option<(f64, f64)>,
    dice: &mut Dice,
) {
    let minor = dice
        .chance(SHARE_WITH_A_MINOR_PAUSE)
        .then(|| (dice.between(0.0, 200.0), dice.around(12.0, 0.7)));
    if let Some((start, length)) = pause.or(minor).filter(|_| world.reports_gc) {
        trace.span("gc", start, length, Vec::new());
    }
}
