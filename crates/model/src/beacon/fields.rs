//! The fields of a JSON object, read without building a tree of it. Null means absent.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Invalid;

/// More than a turn has of fields, dimensions or measures, as a rule.
const USUAL_ENTRIES: usize = 32;

pub(super) struct Fields<'a>(Entries<'a, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn of(json: &'a RawValue) -> Result<Self, Invalid> {
        read("", json).map(Self)
    }

    pub fn optional<T: Deserialize<'a>>(&self, name: &str) -> Result<Option<T>, Invalid> {
        let found = self.0.0.iter().rfind(|(own, _)| own.0 == name);
        found.map_or(Ok(None), |(_, json)| read(name, json))
    }

    pub fn required<T: Deserialize<'a>>(&self, name: &str) -> Result<T, Invalid> {
        self.optional(name)?.ok_or_else(|| Invalid::new(name, "is missing"))
    }

    pub fn entries(
        &self,
        name: &str,
    ) -> Result<impl Iterator<Item = (Cow<'a, str>, Value)> + use<'a>, Invalid> {
        let object: Option<Entries<Value>> = self.optional(name)?;
        let entries = object.map(|object| object.0).unwrap_or_default().into_iter();
        Ok(entries.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.0, value)))
    }
}

fn read<'a, T: Deserialize<'a>>(field: &str, json: &'a RawValue) -> Result<T, Invalid> {
    serde_json::from_str(json.get()).map_err(|error| {
        // The position is within the field, so it would mislead.
        let text = error.to_string();
        Invalid::new(field, text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause))
    })
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

struct Entries<'a, T>(Vec<(Name<'a>, T)>);

impl<'a, T: Deserialize<'a>> Deserialize<'a> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(InOrder(PhantomData))
    }
}

struct InOrder<T>(PhantomData<T>);

impl<'a, T: Deserialize<'a>> Visitor<'a> for InOrder<T> {
    type Value = Entries<'a, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::with_capacity(USUAL_ENTRIES);
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Entries(entries))
    }
}
