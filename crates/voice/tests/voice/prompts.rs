use tokenglass_voice::{PromptBuilder, Role};

#[test]
fn stable_parts_come_first() {
    let mut builder = PromptBuilder::new("系统", "profile");
    assert_eq!(builder.build("one", "").prefix_reuse, None);
    builder.remember("one", "1");
    let prompt = builder.build("two", "note");
    let messages: Vec<_> =
        prompt.messages.iter().map(|it| (it.role, it.content.as_str())).collect();
    let expected = [
        (Role::System, "系统\n\nprofile"),
        (Role::User, "one"),
        (Role::Assistant, "1"),
        (Role::User, "note\n\ntwo"),
    ];
    assert_eq!(messages, expected);
    assert_eq!(prompt.prefix_reuse, Some(14.0 / 24.0));
}

#[test]
fn history_stays_within_its_limit_and_seldom_breaks_the_prefix() {
    let mut builder = PromptBuilder::new("", "").with_history_limit(2000);
    let mut breaks = 0;
    for turn in 0..130 {
        let question = format!("{turn:<50}");
        let prompt = builder.build(&question, "");
        assert!(prompt.messages.len() <= 41);
        breaks += usize::from(turn > 5 && prompt.prefix_reuse < Some(0.8));
        builder.remember(&question, &"a".repeat(50));
    }
    // A sliding window would break it in each of the last 109 turns.
    assert_eq!(breaks, 10);
}

#[test]
fn the_newest_exchange_stays_if_it_fits() {
    let mut builder = PromptBuilder::new("", "").with_history_limit(10);
    builder.remember("old", "old");
    builder.remember("newer", "one");
    assert_eq!(builder.build("?", "").messages[0].content, "newer");
    builder.remember("far too long", "to keep");
    assert_eq!(builder.build("?", "").messages.len(), 1);
}
