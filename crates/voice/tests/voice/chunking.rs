use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tokenglass_voice::{Chunker, InOrder};

fn chunks(tokens: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut chunker = Chunker::default();
    let mut chunks: Vec<_> = tokens.into_iter().flat_map(|t| chunker.push(t.as_ref())).collect();
    chunks.extend(chunker.finish());
    chunks
}

#[test]
fn cuts_where_a_speaker_would_breathe() {
    for expected in [
        "Yes, of course.| It opens at nine,| and shuts at five.",
        "That will be $1,299.50,| or 12.5% less.| Come at 10:30.",
        "Please ask Dr. J. Smith of the U.S. Navy,| e.g. at 5 p.m. today.",
        "She said \"really?!\"| Then she left...| Odd.",
        "See example.com/a?b=1 for it.| It really isn't.| Good.",
        "Do these three things:\n|1. Stand up straight.\n|2. Sit.",
        "好的，我来帮你查一下今天的天气。|北京今天晴，最高气温23.5度，|适合出门。",
        "我们的会议定在明天下午的3：30，|预算是人民币大约1，000元。",
        "他很认真地对我说：「好。」|然后就走了。",
    ] {
        assert_eq!(chunks([expected.replace('|', "")]).join("|"), expected);
    }
}

#[test]
fn does_not_wait_for_ever_for_punctuation() {
    for text in ["and so on ".repeat(100), "等等".repeat(500)] {
        assert!(chunks([text]).iter().all(|chunk| chunk.chars().count() < 210));
    }
}

const WHOLE: [&str; 7] = ["3.14", "1,000,000", "12:30", "Mr. Li", "i.e. so", "U.S. law", "3：30"];
const OTHER: [&str; 12] =
    ["word", "Hello there", ".", ",", "?!", "\"", "\n", "你好", "。", "，", "」", "👩‍💻"];

fn token() -> impl Strategy<Value = String> {
    let telling = select(Vec::from_iter(" aI1.,?。，」你\n\"".chars()));
    vec(prop_oneof![1 => any::<char>(), 4 => telling], 0..9).prop_map(String::from_iter)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn chunks_join_back_to_the_input_however_it_is_split(
        tokens in vec(token(), 0..40),
    ) {
        let (text, cut) = (tokens.concat(), chunks(&tokens));
        prop_assert_eq!(&cut.concat(), &text);
        prop_assert_eq!(&cut, &chunks([text]));
        prop_assert!(cut.iter().rev().skip(1).all(|chunk| chunk.chars().count() >= 12));
    }

    #[test]
    fn no_number_or_abbreviation_is_cut(parts in vec(select([&WHOLE[..], &OTHER].concat()), 0..20)) {
        let cut = chunks([parts.join(" ")]).join("|");
        for whole in WHOLE {
            prop_assert_eq!(cut.matches(whole).count(), parts.iter().filter(|p| **p == whole).count());
        }
    }

    #[test]
    fn audio_comes_out_in_order_however_synthesis_interleaves(
        lengths in vec(0..4_usize, 1..6),
        turns in vec(any::<Index>(), 24),
    ) {
        let pieces = |(chunk, &length)| (0..length).map(move |piece| (chunk, piece));
        let mut running: Vec<_> = lengths.iter().enumerate().map(|it| (it.0, pieces(it))).collect();
        let (mut order, mut played) = (InOrder::default(), Vec::new());
        for turn in turns {
            if running.is_empty() {
                break;
            }
            let at = turn.index(running.len());
            match running[at].1.next() {
                Some(piece) => played.extend(order.push(piece.0, piece)),
                None => played.extend(order.finish(running.remove(at).0)),
            }
        }
        prop_assert_eq!(played, lengths.iter().enumerate().flat_map(pieces).collect::<Vec<_>>());
    }
}
