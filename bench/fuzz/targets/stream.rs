//! A reply's body. The first byte picks its framing, its ending and the size of a read.

#![no_main]

use std::time::Duration;

use tokenglass_stream::{Ending, Facts, Framing, Meter, Parser};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, body)) = input.split_first() else { return };
    let choice = usize::from(choice);
    let framing = [Framing::Events, Framing::Lines, Framing::Json, Framing::Text][choice % 4];
    let ending = [Ending::Closed, Ending::Broke, Ending::Cancelled][choice / 4 % 3];
    let read_size = 1 + choice / 12 * 3;

    figures_are_consistent(framing, body.chunks(read_size), ending);
    // How a body opens is judged from its first read, so only a plain opening must read alike.
    if body.starts_with(b"data:") || (framing != Framing::Text && body.starts_with(b"{")) {
        assert_eq!(read(framing, body.chunks(read_size)), read(framing, [body]));
    }
});

fn figures_are_consistent<'a>(
    framing: Framing,
    reads: impl Iterator<Item = &'a [u8]>,
    ending: Ending,
) {
    let mut meter = Meter::new(framing);
    let mut now = Duration::ZERO;
    for bytes in reads {
        now += Duration::from_millis(bytes[0].into());
        meter.read(now, bytes);
    }
    let reply = meter.finish(ending);
    let marks = [reply.first_byte, reply.first_output, reply.first_answer];
    assert!(marks.iter().flatten().chain([&now]).is_sorted(), "{reply:?}");
    assert!(marks.map(|mark| mark.is_none()).is_sorted(), "{reply:?}");
    assert!(reply.gaps.is_none_or(|gaps| [gaps.p50, gaps.p95, gaps.max, now].is_sorted()));
    assert!(reply.time_per_token.is_none_or(|time| time <= now), "{reply:?}");
}

fn read<'a>(framing: Framing, reads: impl IntoIterator<Item = &'a [u8]>) -> (String, Facts) {
    let mut parser = Parser::new(framing);
    let mut answer = String::new();
    for bytes in reads {
        answer += &parser.push(bytes).answer;
    }
    answer += &parser.close().answer;
    (answer, parser.facts().clone())
}
