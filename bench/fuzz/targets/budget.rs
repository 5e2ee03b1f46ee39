//! A budget's rule, and the `[[budgets]]` of `tokenglass.toml`.

#![no_main]

/// The collector's own file, without the store and the HTTP stack that its crate would bring.
#[path = "../../../crates/server/src/budgets/entry.rs"]
mod entry;

/// What `entry` needs of the collector's module of this name.
mod config {
    #[derive(Debug)]
    pub struct Mistake;

    impl Mistake {
        pub fn at<T>(_: &toml::Spanned<T>, _: impl ToString) -> Self {
            Self
        }
    }
}

use tokenglass_analysis::Budget;
use tokenglass_analysis::budgets::ScopedBudget;

#[derive(serde::Deserialize)]
struct File {
    budgets: Vec<toml::Spanned<entry::BudgetEntry>>,
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Budget>() {
        assert_eq!(rule.to_string().parse().as_ref(), Ok(&rule));
        assert!((0.0..=1.0).contains(&rule.allowance()));
        rule.judge(&[0.0, rule.limit], text.len() % 3);
    }
    for budget in read(text).unwrap_or_default() {
        // The dashboard offers this text to paste.
        let offered = entry::as_toml(&budget);
        let pasted = read(&offered).unwrap_or_else(|| panic!("not taken back:\n{offered}"));
        assert_eq!((&pasted[0].rule, &pasted[0].scope), (&budget.rule, &budget.scope));
    }
});

fn read(text: &str) -> Option<Vec<ScopedBudget>> {
    entry::resolve(&toml::from_str::<File>(text).ok()?.budgets, &["team"]).ok()
}
