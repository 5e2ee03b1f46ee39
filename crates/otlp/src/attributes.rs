//! Looks up attributes by name, however the sender typed their values.

use std::collections::BTreeMap;

use crate::wire::{AnyValue, KeyValue};

pub(crate) struct Attributes<'a>(BTreeMap<&'a str, &'a AnyValue>);

impl<'a> Attributes<'a> {
    pub fn new(pairs: &'a [KeyValue]) -> Self {
        let entry =
            |pair: &'a KeyValue| Some((str::from_utf8(&pair.key).ok()?, pair.value.as_ref()?));
        Self(pairs.iter().filter_map(entry).collect())
    }

    /// In alphabetical order.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        str::from_utf8(&self.0.get(key)?.string_value).ok().filter(|text| !text.is_empty())
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        let value = self.0.get(key)?;
        (value.double_value.or(value.int_value.map(|whole| whole as f64)))
            .or_else(|| self.text(key)?.parse().ok())
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.label(key).is_some_and(|flag| flag == "1" || flag.eq_ignore_ascii_case("true"))
    }

    /// Any single value, as text.
    pub fn label(&self, key: &str) -> Option<String> {
        let value = self.0.get(key)?;
        (self.text(key).map(str::to_owned))
            .or_else(|| value.bool_value.map(|flag| flag.to_string()))
            .or_else(|| value.int_value.map(|whole| whole.to_string()))
            .or_else(|| value.double_value.map(|number| number.to_string()))
    }
}
