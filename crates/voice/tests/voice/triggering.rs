use std::collections::{HashMap, HashSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use tokenglass_voice::{Action, Call, Tally, Trigger, TriggerRule};

fn after(partials: &[(&str, Option<f64>)]) -> (Trigger<()>, Vec<Action<()>>) {
    let mut trigger = Trigger::new(TriggerRule::default());
    let actions = partials.iter().flat_map(|&(text, score)| trigger.partial(text, score)).collect();
    (trigger, actions)
}

#[test]
fn starts_once_on_a_partial_that_is_stable_confident_and_complete() {
    let starts = |partials: &[_]| after(partials).1.len();
    let good = ("Is it late?", Some(0.85));
    assert_eq!(starts(&[good; 2]), 0);
    assert_eq!(starts(&[good; 3]), 1);
    assert_eq!(starts(&[good; 9]), 1);
    assert_eq!(starts(&[good, ("Is it eight?", Some(0.9)), good, good]), 0);
    for doubtful in [Some(0.84), Some(f64::NAN), None] {
        assert_eq!(starts(&[("Is it late?", doubtful); 5]), 0);
    }
    for (text, count) in [
        ("Book a table and.", 0),
        ("so what", 0),
        ("?", 0),
        ("我想订一张票，然后", 0),
        ("what time is it now", 1),
        ("今天天气怎么样", 1),
    ] {
        assert_eq!(starts(&[(text, Some(1.0)); 3]), count, "{text}");
    }
}

#[test]
fn commits_only_where_the_final_transcript_says_the_same() {
    for (partial, last, hits) in [
        ("What's the time?", "whats the time", 1),
        ("今天 天气 怎么样", "今天天气怎么样？", 1),
        ("Pay 1.5 dollars.", "Pay 15 dollars.", 0),
        ("Set it to -5.", "Set it to 5.", 0),
        ("Take a part.", "Take apart.", 0),
        ("Cancel my order.", "Cancel my order tomorrow.", 0),
        ("Is it late?", "", 0),
    ] {
        let (mut trigger, _) = after(&[(partial, Some(1.0)); 3]);
        trigger.finish(last);
        assert_eq!(trigger.tally(), Tally { hits, wasted: 1 - hits }, "{last}");
    }
}

const QUESTIONS: [&str; 3] = ["Is it late?", "Is it eight?", "现在几点了？"];

#[derive(Debug, Clone)]
enum Step {
    Partials(usize, usize),
    Final(usize),
    /// From any call so far, cancelled ones too.
    Piece(Index),
    Reset,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        2 => (0..3_usize, 1..5_usize).prop_map(|(question, times)| Step::Partials(question, times)),
        1 => (0..3_usize).prop_map(Step::Final),
        4 => any::<Index>().prop_map(Step::Piece),
        1 => Just(Step::Reset),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_reply_to_a_discarded_partial_is_never_spoken(steps in vec(step(), 0..60)) {
        let mut trigger = Trigger::<(Call, usize)>::new(TriggerRule::default());
        let (mut calls, mut cancelled) = (Vec::<(Call, String)>::new(), HashSet::new());
        let (mut made, mut spoken) = (HashMap::<Call, usize>::new(), HashMap::<Call, usize>::new());
        let (mut final_transcript, mut committed, mut finals) = (None, None, 0);
        for step in steps {
            let actions = match step {
                Step::Partials(question, times) => {
                    (0..times).flat_map(|_| trigger.partial(QUESTIONS[question], Some(0.9))).collect()
                }
                Step::Final(question) => {
                    (final_transcript, finals) = (Some(QUESTIONS[question]), finals + 1);
                    trigger.finish(QUESTIONS[question])
                }
                Step::Piece(_) if calls.is_empty() => continue,
                Step::Piece(which) => {
                    let call = which.get(&calls).0;
                    let count = made.entry(call).and_modify(|count| *count += 1).or_insert(1);
                    Vec::from_iter(trigger.reply(call, (call, *count)).map(Action::Speak))
                }
                Step::Reset => {
                    (final_transcript, committed) = (None, None);
                    Vec::from_iter(trigger.reset())
                }
            };
            for action in actions {
                match action {
                    Action::Start(call, question) => calls.push((call, question)),
                    Action::Cancel(call) => prop_assert!(cancelled.insert(call)),
                    Action::Commit(call) => committed = Some(call),
                    Action::Speak((call, count)) => {
                        let asked = calls.iter().find(|it| it.0 == call).map(|it| it.1.as_str());
                        prop_assert_eq!((asked, Some(call)), (final_transcript, committed));
                        prop_assert!(!cancelled.contains(&call));
                        prop_assert_eq!(spoken.insert(call, count).unwrap_or(0), count - 1);
                    }
                }
            }
            // Nor is anything of the right reply held back, or a call left running.
            prop_assert!(committed.is_none_or(|call| spoken.get(&call) == made.get(&call)));
            prop_assert!(calls.len() - cancelled.len() <= 1);
        }
        trigger.reset();
        prop_assert_eq!(calls.len() as u64, finals + trigger.tally().wasted);
    }
}
