//! One chat turn.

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
    let slowness = person.device.slowness;
    let mut backend = Backend::draw(world, visit, planting, dice);
    let starting_up = planting.delay(Fault::ColdStart, dice);
    let mut routing = world.stage(6.0, 0.5, dice) + starting_up;
    let stages = &mut [&mut routing, &mut backend.lookup, &mut backend.queue, &mut backend.prefill];
    let pause = planting.pause(visit.at, stages, dice);
    let server = routing + backend.until_first_token();

    let is_new = visit.is_first || dice.chance(0.15);
    let mut round_trip = |dice: &mut Dice| {
        world.stage(person.round_trip_ms, 0.2, dice) + planting.delay(Fault::WeakNetwork, dice)
    };
    let mut transit = round_trip(dice);
    let [dns, tcp, tls] = match is_new {
        true => [
            world.stage(20.0, 0.7, dice),
            round_trip(dice),
            round_trip(dice) + planting.delay(Fault::Tls, dice),
        ],
        false => [0.0; 3],
    };
    let held_back = planting.delay(Fault::Buffering, dice);
    transit += held_back + planting.delay(Fault::Gateway, dice);

    let reasons = visit.labels[&Dimension::Feature] == "search" && dice.chance(0.15);
    let think = planting.delay(Fault::Reasoning, dice)
        + if reasons { world.stage(450.0, 0.35, dice) } else { 0.0 };
    let (tokens, gap) = (dice.around(150.0, 0.7).ceil() + 20.0, dice.around(22.0, 0.2));
    let request = world.stage(7.0 * slowness, 0.5, dice) + planting.delay(Fault::Input, dice);
    let first_output = request + dns + tcp + tls + server + transit;
    let dom = first_output + think + world.stage(4.0 * slowness, 0.5, dice);
    let visible = dom + world.stage(8.0 * slowness, 0.4, dice) + planting.delay(Fault::Paint, dice);
    let streaming = think + tokens * gap;

    let cold = vec![("faas.coldstart", json!(starting_up > 0.0))];
    let mut trace = Trace::new(visit, "POST /chat", server + streaming, cold, dice);
    backend.trace(world, visit, &mut trace, routing, streaming);
    trace_pause(world, &mut trace, pause, dice);

    let marks = json!({
        "request": request,
        "first_output": first_output,
        "first_answer": first_output + think,
        "dom": dom,
        "visible": visible,
        "end": first_output + (streaming - held_back).max(think),
    });
    let measures = json!({
        "connect.dns": dns,
        "connect.tcp": tcp,
        "connect.tls": tls,
        "reply.chars": 4.0 * tokens,
        // What a proxy held back comes out together.
        "gap.p50": if held_back > 0.0 { dice.around(0.2, 0.4) } else { gap },
    });
    let connection = [(Dimension::Connection, if is_new { "new" } else { "reused" }.into())];
    trace.send(connection.into(), marks, measures, dice)
}
