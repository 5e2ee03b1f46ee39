//! A turn as the browser SDK reports it: the same fields, order and rounding. The browser and the
//! system are stated, because the turns of a batch share one `User-Agent`.

use crate::json::Json;
use crate::turn::Turn;

const BUCKETS: f64 = 40.0;
const FRAME_MS: f64 = 1000.0 / 60.0;

/// Stretches in which the stream or the page stood still, each with its start and length.
struct Hitches {
    stall: Option<(f64, f64)>,
    long_tasks: Vec<(f64, f64)>,
}

pub fn write(turn: &mut Turn, felt_slow: bool, body: &mut Vec<u8>) {
    let json = &mut Json(body);
    let is_hidden = turn.dice.chance(0.02);
    json.raw("{").hex("id", turn.id, 32);
    json.key("seq").whole(felt_slow.into());
    if turn.is_traced {
        json.hex("trace_id", turn.trace_id, 32);
        json.hex("span_id", turn.span_id.into(), 16);
    }
    json.key("started_at").whole(turn.started_at as u64);
    json.text("outcome", turn.outcome);
    dimensions(turn, is_hidden, felt_slow, json);
    marks(turn, is_hidden, json);

    let [dns, tcp, tls] = turn.handshakes.unwrap_or_default();
    json.key("measures").raw("{").figures(&[
        ("connect.dns", dns),
        ("connect.tcp", tcp),
        ("connect.tls", tls),
        ("connect.other", turn.before_sending),
    ]);
    if turn.outcome == "error" {
        json.raw("}}");
        return;
    }
    let hitches = Hitches::draw(turn);
    stream_measures(turn, &hitches, json);
    if !is_hidden {
        paint_measures(turn, &hitches, json);
    }
    json.raw("}");
    timeline(turn, &hitches, is_hidden, json);
    if !hitches.long_tasks.is_empty() && turn.person.uses_chromium() {
        json.key("slow_script").raw("{");
        json.key("source").raw("\"https://shop.example/assets/chat-").whole(turn.release);
        json.raw(".js\"").text("invoker", "MessagePort.onmessage");
        json.text("function", turn.dice.pick(&[(0.6, "renderMarkdown"), (0.4, "highlight")]));
        json.key("duration").number((hitches.longest_task() * 0.9).round()).raw("}");
    }
    json.raw("}");
}

impl Hitches {
    fn draw(turn: &mut Turn) -> Self {
        let (start, length, dice) = (turn.first_output(), turn.streaming, &mut turn.dice);
        let stalls = dice.chance(if turn.person.has_weak_network { 0.6 } else { 0.07 });
        let stall =
            stalls.then(|| (start + dice.between(0.0, length), 200.0 + dice.around(120.0, 0.9)));
        let mut long_tasks = Vec::new();
        while long_tasks.len() < 8 && dice.chance(0.1 * turn.person.device.slowness) {
            let ms = (50.0 + dice.around(25.0, 0.7)).round();
            long_tasks.push((start + dice.between(0.0, length), ms));
        }
        long_tasks.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self { stall, long_tasks }
    }

    fn stalled(&self) -> f64 {
        self.stall.map_or(0.0, |(_, ms)| ms)
    }

    fn longest_task(&self) -> f64 {
        self.long_tasks.first().map_or(0.0, |&(_, ms)| ms)
    }

    fn blocked(&self) -> f64 {
        self.long_tasks.iter().map(|&(_, ms)| ms).sum()
    }
}

fn dimensions(turn: &Turn, is_hidden: bool, felt_slow: bool, json: &mut Json) {
    let (person, device) = (&turn.person, turn.person.device);
    json.key("dimensions").raw("{");
    json.text("protocol", if turn.session.is_multiple_of(3) { "h3" } else { "h2" });
    json.text("connection", if turn.handshakes.is_some() { "new" } else { "reused" });
    json.text("model", turn.model);
    json.flag("hidden", is_hidden);
    json.flag("clock_jump", false);
    json.text("device", device.class);
    json.text("gpu", device.gpu);
    if let Some(memory) = device.memory {
        json.key("memory").raw(memory);
        json.text("network", if person.has_weak_network { "3g" } else { "4g" });
    }
    json.hex("session", turn.session.into(), 16);
    json.flag("first_turn", turn.is_first);
    json.raw(r#","sample_rate":1,"app":"shop","source":"simulated""#);
    json.key("release").raw("\"1.").whole(turn.release).raw(".0\"");
    json.hex("user", turn.user, 24);
    json.text("region", person.region);
    json.text("browser", device.browser);
    json.text("os", device.os);
    json.text("tag.plan", if turn.user.is_multiple_of(5) { "pro" } else { "free" });
    json.text("feature", turn.feature);
    if felt_slow {
        json.flag("felt_slow", true);
    }
    json.raw("}");
}

fn marks(turn: &mut Turn, is_hidden: bool, json: &mut Json) {
    let (first_output, slowness) = (turn.first_output(), turn.person.device.slowness);
    let dom = first_output + turn.dice.around(4.0 * slowness, 0.5);
    json.key("marks").raw("{");
    if !is_hidden {
        json.key("feedback").number(turn.input + turn.dice.around(12.0 * slowness, 0.4));
    }
    json.key("request").number(turn.input);
    if turn.outcome == "error" {
        json.key("end").number(first_output).raw("}");
        return;
    }
    json.figures(&[("first_output", first_output), ("first_answer", first_output), ("dom", dom)]);
    if !is_hidden {
        json.key("visible").number(dom + turn.paint);
    }
    json.key("end").number(first_output + turn.streaming).raw("}");
}

fn stream_measures(turn: &mut Turn, hitches: &Hitches, json: &mut Json) {
    let (gap, queue, dice) = (turn.gap, turn.queue(), &mut turn.dice);
    let p95 = gap + dice.around(gap, 0.4);
    json.figures(&[
        ("gap.p50", gap),
        ("gap.p95", p95),
        ("gap.max", (p95 + dice.around(gap, 0.6)).max(hitches.stalled())),
        ("gap.stddev", dice.around(0.5 * gap, 0.4)),
        ("time_per_token", turn.streaming / (turn.tokens_out - 1.0)),
        ("reply.chars", (turn.tokens_out * dice.between(3.4, 4.6)).round()),
        ("tokens.input", turn.tokens_in),
        ("tokens.cached", turn.tokens_cached),
        ("tokens.output", turn.tokens_out),
    ]);
    // The other backends send no Server-Timing.
    if turn.feature != "summarise" {
        json.figures(&[("phase.queue", queue), ("phase.prefill", turn.prefill)]);
    }
    if turn.person.uses_chromium() {
        let (total, longest) = (hitches.blocked(), hitches.longest_task());
        json.figures(&[("long_task.total", total), ("long_task.max", longest)]);
    }
}

fn paint_measures(turn: &mut Turn, hitches: &Hitches, json: &mut Json) {
    let (slowness, dice) = (turn.person.device.slowness, &mut turn.dice);
    let frames = turn.streaming / FRAME_MS;
    let janky = hitches.long_tasks.len() as f64;
    let missed = (hitches.blocked() / FRAME_MS + dice.around(slowness, 0.8)).floor();
    let fps = 60.0 * frames / (frames + missed);
    let p95 = turn.gap + dice.around(turn.gap, 0.4);
    let longest = hitches.longest_task();
    json.figures(&[
        ("stall.network", hitches.stalled()),
        ("stall.main_thread", if longest >= 200.0 { longest } else { 0.0 }),
        ("paint_gap.p95", p95),
        ("paint_gap.max", (p95 + dice.around(20.0, 0.6)).max(hitches.stalled())),
        ("render_lag.max", turn.paint + longest + dice.around(9.0, 0.5)),
        ("fps.mean", fps),
        ("fps.stddev", dice.around(1.0 + missed.sqrt(), 0.4)),
        ("fps.min", fps * dice.between(0.85, 1.0)),
        ("jank.count", janky),
        ("jank.ratio", janky / (frames + janky)),
        ("frames.missed", missed),
    ]);
}

fn timeline(turn: &mut Turn, hitches: &Hitches, is_hidden: bool, json: &mut Json) {
    let (start, dice) = (turn.first_output(), &mut turn.dice);
    let bucket_ms = ((turn.streaming + 1.0) / BUCKETS).ceil().max(50.0);
    let buckets = (0..=(turn.streaming / bucket_ms) as u32).map(|n| start + n as f64 * bucket_ms);
    let touches = |from: f64, &(at, ms): &(f64, f64)| at < from + bucket_ms && from < at + ms;
    json.key("timeline").raw("{").figures(&[("start", start), ("bucket_ms", bucket_ms)]);

    json.key("arrivals").raw("[");
    let usual = bucket_ms / turn.gap;
    for from in buckets.clone() {
        let is_stalled = hitches.stall.iter().any(|stall| touches(from, stall));
        let count = usual * (dice.between(0.25, 0.75) + dice.between(0.25, 0.75)) + 0.5;
        json.item().whole(if is_stalled { 0 } else { count as u64 });
    }
    json.raw("]").key("fps").raw("[");
    let share_dropping_a_frame = 0.02 * turn.person.device.slowness;
    for from in buckets.filter(|_| !is_hidden) {
        let longest_frame = match hitches.long_tasks.iter().find(|task| touches(from, task)) {
            Some(&(_, ms)) => ms,
            None if dice.chance(share_dropping_a_frame) => 2.0 * FRAME_MS,
            None => FRAME_MS + dice.between(0.0, 1.0).powi(3),
        };
        json.item().whole((1000.0 / longest_frame + 0.5) as u64);
    }
    json.raw("]").key("long_tasks").raw("[");
    for &(at, ms) in hitches.long_tasks.iter().filter(|_| turn.person.uses_chromium()) {
        json.item().raw("[").number(at).item().number(ms).raw("]");
    }
    json.raw("]").key("stalls").raw("[");
    if let Some((at, ms)) = hitches.stall {
        json.raw("[").number(at).item().number(ms).raw(r#","network"]"#);
    }
    json.raw("]}");
}
