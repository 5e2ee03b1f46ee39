//! One voice turn, in the plain convention.

use serde_json::json;
use tokenglass_model::Dimension;

use crate::backend::{Backend, trace_pause};
use crate::dice::Dice;
use crate::incident::Planting;
use crate::wire::{Sent, Trace};
use crate::world::Visit;
use crate::{Fault, World};

pub(crate) fn turn(world: &World, visit: &Visit, planting: &mut Planting, dice: &mut Dice) -> Sent {
    let person = &visit.member.person;
    let mut backend = Backend::draw(world, visit, planting, dice);
    let went_on = planting.delay(Fault::Split, dice);
    let starting_up = planting.delay(Fault::ColdStart, dice);
    let mut endpoint = world.stage(380.0, 0.12, dice) + went_on;
    let mut asr =
        world.stage(110.0, 0.4, dice) + planting.delay(Fault::SlowAsr, dice) + starting_up;
    let mut chunking = world.stage(80.0, 0.45, dice) + planting.delay(Fault::SerialTts, dice);
    let mut tts = world.stage(170.0, 0.3, dice) + planting.delay(Fault::SlowTts, dice);
    let Backend { lookup, queue, prefill, .. } = &mut backend;
    let stages = &mut [&mut endpoint, &mut asr, lookup, queue, prefill, &mut chunking, &mut tts];
    let pause = planting.pause(visit.at, stages, dice);
    let synthesis_at = endpoint + asr + backend.until_first_token() + chunking;
    let rest = dice.around(900.0, 0.5);

    let weakness = planting.delay(Fault::WeakNetwork, dice);
    let round_trip = world.stage(person.round_trip_ms, 0.2, dice) + weakness;
    let loss = dice.around(if weakness > 0.0 { 40.0 } else { 1.5 }, 0.7).min(500.0) / 1000.0;
    let own = vec![
        ("audio.upstream.rtt_ms", json!(round_trip)),
        ("audio.packet_loss", json!(loss)),
        ("faas.coldstart", json!(starting_up > 0.0)),
    ];
    let mut trace = Trace::new(visit, "e2e", synthesis_at + tts + rest, own, dice);
    let is_split = went_on > 0.0 || dice.chance(world.splits);
    trace.span("vad", 0.0, endpoint, vec![("vad.split", json!(is_split))]);
    trace.span("asr", endpoint, asr, Vec::new());
    backend.trace(world, visit, &mut trace, endpoint + asr, chunking + rest);
    trace.span("tts", synthesis_at, tts + rest, vec![("tts.first_audio_ms", json!(tts))]);
    trace_pause(world, &mut trace, pause, dice);

    let received = synthesis_at + tts + round_trip + world.stage(15.0, 0.6, dice);
    let audible = received + world.stage(50.0 + 12.0 * person.device.slowness, 0.25, dice);
    let marks =
        json!({ "audio_received": received, "audible": audible, "end": audible + 4.0 * rest });
    trace.send([(Dimension::Kind, "voice".into())].into(), marks, json!({}), dice)
}
