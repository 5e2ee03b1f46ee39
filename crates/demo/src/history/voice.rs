//! Simulated calls to a voice agent: from a browser, which reports what it heard, or by phone.

use std::ops::Range;

use tokenglass_model::{
    Basis, ClientReport, Clock, Dimension, Dimensions, Evidence, FirstOutput, HOUR_MS, Metric,
    Outcome, Span, SpanId, Stage, Timestamp, TraceId, TurnId,
};

use super::dice::Dice;
use super::people::Person;

/// Every exchange has spans, and each of them adds to the demo's first start.
const CALLS_PER_HOUR: usize = 1;
/// Sets these dice apart from those of the same hour's chat turns.
const SEED: u64 = 1 << 40;

struct Call {
    trace_id: TraceId,
    /// Absent on the phone.
    caller: Option<Person>,
    dimensions: Dimensions,
}

/// How long each stage of one exchange took, in milliseconds.
struct Stages {
    endpoint: f64,
    asr: f64,
    tool: Option<f64>,
    first_token: f64,
    chunking: f64,
    tts: f64,
    is_split: bool,
}

/// The exchanges that started in `range`.
pub fn exchanges(range: Range<Timestamp>) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    // A call can go on into the next hour.
    for hour in range.start.0 / HOUR_MS - 1..=range.end.0 / HOUR_MS {
        let mut dice = Dice::new(SEED + hour as u64);
        for _ in 0..CALLS_PER_HOUR {
            let mut at = Timestamp(hour * HOUR_MS + dice.between(0.0, HOUR_MS as f64) as i64);
            let call = Call::draw(&mut dice);
            for number in 0..dice.between(3.0, 11.0) as usize {
                let stages = Stages::draw(&mut dice);
                let exchange = call.exchange(at, number, &stages, &mut dice);
                if range.contains(&at) {
                    evidence.extend(exchange);
                }
                let pause = if stages.is_split { 3000.0 } else { dice.between(11_000.0, 24_000.0) };
                at = at.plus_ms(pause as i64);
            }
        }
    }
    evidence
}

impl Stages {
    fn draw(dice: &mut Dice) -> Self {
        Self {
            endpoint: dice.around(330.0, 0.12),
            asr: dice.around(70.0, 0.45),
            tool: dice.chance(0.15).then(|| dice.around(260.0, 0.5)),
            first_token: dice.around(290.0, 0.28),
            chunking: dice.around(60.0, 0.4),
            tts: dice.around(140.0, 0.3),
            is_split: dice.chance(0.04),
        }
    }

    fn until_model(&self) -> f64 {
        self.endpoint + self.asr + self.tool.unwrap_or(0.0) + HAND_OVER_MS
    }

    fn until_synthesis(&self) -> f64 {
        self.until_model() + self.first_token + self.chunking
    }
}

/// Between the transcript and the model's call, with no span of its own.
const HAND_OVER_MS: f64 = 4.0;

impl Call {
    fn draw(dice: &mut Dice) -> Self {
        let trace_id = TraceId::new(dice.id()).expect("ids from the dice are never zero");
        let caller = dice.chance(0.75).then(|| Person::draw(dice));
        let dimensions = [
            (Dimension::Source, "simulated"),
            (Dimension::App, "simulated-shop"),
            (Dimension::Environment, "production"),
            (Dimension::Feature, if caller.is_some() { "voice" } else { "phone" }),
            (Dimension::Session, &format!("simulated-call-{:08x}", trace_id.get() as u32)),
        ];
        let dimensions = dimensions.map(|(dimension, label)| (dimension, label.to_owned())).into();
        Self { trace_id, caller, dimensions }
    }

    fn exchange(
        &self,
        at: Timestamp,
        number: usize,
        stages: &Stages,
        dice: &mut Dice,
    ) -> Vec<Evidence> {
        let reply_ms = dice.around(4200.0, 0.3);
        let spans = self.spans(at, number, stages, dice);
        // The page hears a split utterance as one, whose wait belongs to the next exchange.
        let report = self.caller.as_ref().filter(|_| !stages.is_split).map(|caller| {
            let mut report =
                heard(caller, at, stages.until_synthesis() + stages.tts, reply_ms, dice);
            (report.trace_id, report.span_id) = (Some(self.trace_id), Some(spans[0].id));
            report.dimensions.extend(self.dimensions.clone());
            report.dimensions.insert(Dimension::FirstTurn, (number == 0).to_string());
            report
        });
        spans.into_iter().map(Evidence::Span).chain(report.map(Evidence::Client)).collect()
    }

    /// The exchange's own span comes first.
    fn spans(&self, at: Timestamp, number: usize, stages: &Stages, dice: &mut Dice) -> Vec<Span> {
        let first_id = dice.id() as u64 >> 1;
        let (generating, input) = (dice.around(520.0, 0.4), 900.0 + 140.0 * number as f64);
        let (partial, partials) = (dice.between(0.3, 0.9), dice.between(1.0, 4.0).floor());
        let id = |stage| SpanId::new(first_id + 1 + stage as u64).expect("one more is never zero");
        let span = |stage, start: f64, duration| Span {
            stage,
            parent_id: (stage != Stage::Exchange).then(|| id(Stage::Exchange)),
            service: Some("simulated-agent".into()),
            dimensions: [(Dimension::Source, "simulated".into())].into(),
            ..Span::new(
                self.trace_id,
                id(stage),
                Clock(0),
                at.0 as u64 * 1_000_000 + (start * 1e6).round() as u64,
                duration,
            )
        };
        let output = |ms| Some(FirstOutput { ms, basis: Basis::FirstToken });

        let whole = stages.until_synthesis() + stages.tts + generating;
        let mut exchange = span(Stage::Exchange, 0.0, whole);
        exchange.moments.speech_end = Some(0.0);
        exchange.dimensions = self.dimensions.clone();
        let mut vad = span(Stage::Vad, 0.0, stages.endpoint);
        vad.measures.insert(Metric::VadSplitRate, f64::from(stages.is_split));
        let mut asr = span(Stage::Asr, stages.endpoint, stages.asr);
        asr.measures =
            [(Metric::AsrPartialFirst, partial * stages.asr), (Metric::AsrPartials, partials)]
                .into();
        if stages.is_split {
            (exchange.duration, exchange.outcome) = (stages.until_model(), Outcome::Interrupted);
            return vec![exchange, vad, asr];
        }

        let tool = stages.tool.map(|ms| Span {
            tool: Some("look_up_order".into()),
            ..span(Stage::Tool, stages.endpoint + stages.asr, ms)
        });
        let mut llm = span(Stage::Llm, stages.until_model(), stages.first_token + generating);
        llm.first_output = output(stages.first_token);
        llm.dimensions.insert(Dimension::Model, "simulated-small".into());
        llm.measures = [
            (Metric::TokensInput, input),
            (Metric::TokensCached, if number == 0 { 768.0 } else { input - 140.0 }),
            (Metric::TokensOutput, (generating / 14.0).round()),
        ]
        .into();
        let mut tts = span(Stage::Tts, stages.until_synthesis(), stages.tts + generating);
        tts.first_output = output(stages.tts);
        [exchange, vad, asr, llm, tts].into_iter().chain(tool).collect()
    }
}

/// What the page reports of an exchange whose first audio the agent sent after `sent_ms`.
fn heard(
    caller: &Person,
    at: Timestamp,
    sent_ms: f64,
    reply_ms: f64,
    dice: &mut Dice,
) -> ClientReport {
    let id = TurnId::new(dice.id()).expect("ids from the dice are never zero");
    let outcome = if dice.chance(0.06) { Outcome::Interrupted } else { Outcome::Ok };
    let mut report = ClientReport::new(id, at, outcome);
    report.dimensions = caller.dimensions();
    report.dimensions.insert(Dimension::Kind, "voice".into());
    report.dimensions.insert(Dimension::Transport, "websocket".into());

    let round_trip = dice.around(caller.round_trip_ms, 0.15);
    let received = sent_ms + round_trip + dice.around(12.0, 0.3);
    let audible = received + dice.around(55.0 + 14.0 * caller.device.slowness, 0.2);
    report.marks.audio_received = Some(received);
    report.marks.audible = Some(audible);
    report.marks.end =
        Some(audible + if outcome == Outcome::Ok { reply_ms } else { reply_ms / 3.0 });
    let underruns = if caller.has_weak_network { dice.between(0.0, 4.0).floor() } else { 0.0 };
    report.measures.extend([
        (Metric::AudioUpstreamRtt, round_trip),
        (Metric::AudioUpstreamJitter, dice.around(0.05 * round_trip, 0.4)),
        (Metric::AudioUnderruns, underruns),
        (Metric::AudioUnderrunTime, underruns * dice.around(120.0, 0.4)),
        (Metric::AudioReconnects, 0.0),
    ]);
    report
}

#[cfg(test)]
mod tests {
    use tokenglass_model::assemble;

    use super::*;

    #[test]
    fn calls_come_by_browser_and_by_phone_and_some_utterances_are_split() {
        let start = Timestamp(1_800_000_000_000);
        let turns = assemble(&exchanges(start..start.plus_ms(48 * HOUR_MS)));
        let having =
            |metric| turns.iter().filter(|it| it.turn.metrics.contains_key(&metric)).count();
        let split =
            turns.iter().filter(|it| it.turn.dimensions[&Dimension::Split] == "true").count();
        assert!(split > 0);
        assert_eq!(having(Metric::E2eFirstAudioSent), turns.len() - split);
        assert!((turns.len() / 2..turns.len() - split).contains(&having(Metric::VoiceNetwork)));
        assert_eq!(having(Metric::VoiceWait), 0);
    }
}
