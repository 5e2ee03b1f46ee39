//! What cannot be read gives no figure, and never a panic.

use proptest::prelude::*;
use tokenglass_stream::{Ending, Framing, LONGEST_FRAME, Outcome};

use crate::timing::{measure, measure_as, ms, text};

#[test]
fn a_frame_that_is_too_long_might_have_been_the_first_output() {
    let long = text(&"a".repeat(LONGEST_FRAME));
    let usage = "data: {\"choices\":[],\"usage\":{\"completion_tokens\":7}}\n\n";
    let (start, rest) = long.split_at(100);
    let rest = rest.to_owned() + &text("b");
    let reply = measure(&[(10, start), (20, &rest), (30, &text("c")), (40, usage)]);
    assert_eq!((reply.first_output, reply.gaps, reply.reply_chars), (None, None, None));
    assert_eq!((reply.outcome, reply.usage.output), (Outcome::Ok, Some(7)));
}

#[test]
fn what_came_before_a_hole_still_stands() {
    let broken = "data: {\"choices\":[{\"delta\":{\"content\":\"\\ud83d\"}}]}\n\n".to_owned();
    let reply = measure(&[(10, text("a")), (20, text("b")), (30, broken), (40, text("c"))]);
    assert_eq!((reply.first_output, reply.gaps, reply.reply_chars), (Some(ms(10)), None, None));
}

#[test]
fn an_object_that_is_cut_off_is_truncated() {
    let reply = measure_as(Framing::Json, &[(1, "{\"choices\":[")], Ending::Closed);
    assert_eq!(reply.outcome, Outcome::Truncated);
}

const PIECES: &[&str] = &[
    "data: ",
    "event: ",
    ": server-timing queue;dur=",
    "1e308",
    "18446744073709551615",
    "-1",
    "\n",
    "\r",
    "\n\n",
    "{",
    "}",
    "[",
    "]",
    "\"",
    "\\",
    ",",
    "0:\"",
    "<think>",
    "</think>",
    "中",
    "\u{feff}",
    "{\"choices\":[{\"delta\":{\"content\":\"",
    "\"}}]}",
    "{\"choices\":[],\"timings\":{\"prompt_ms\":",
    "[DONE]",
];

proptest! {
    #[test]
    fn any_body_gives_consistent_figures(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40),
        read_size in 1..30_usize,
        framing in prop::sample::select(&[Framing::Events, Framing::Lines, Framing::Json, Framing::Text]),
    ) {
        let body = pieces.concat().into_bytes();
        let reads: Vec<_> = (0..).zip(body.chunks(read_size)).collect();
        let reply = measure_as(framing, &reads, Ending::Closed);
        let marks = [reply.first_byte, reply.first_output, reply.first_answer];
        prop_assert!(marks.iter().flatten().is_sorted());
        prop_assert!(marks.map(|mark| mark.is_none()).is_sorted());
    }
}

#[test]
fn frames_that_look_alike_are_still_read_for_what_they_are() {
    let thought = |words: &str| text(words).replace("content", "reasoning");
    let texts = ["a", "b", "content", "c", "d", "say \"x\"", "e", "", "中", "f"].map(text);
    let frames = texts.into_iter().chain([thought("hm"), thought("so"), text("g")]);
    let reply = measure(&(0..).zip(frames).collect::<Vec<(u64, _)>>());
    assert_eq!(reply.reply_chars, Some("abcontentcdsay \"x\"e中fg".chars().count() as u64));
}
