//! Labels that must stay text wherever they go. The tests of several crates share this file.

use tokenglass_model::{Dimension, Dimensions};

/// The first is hostile in every way at once.
pub fn labels() -> Vec<String> {
    serde_json::from_str(include_str!("labels.json")).unwrap()
}

/// `label` in each dimension of the catalogue that takes any text, and in a tag.
pub fn everywhere(label: &str) -> Dimensions {
    let all = Dimension::BUILT_IN.iter().cloned().chain([Dimension::Tag("tag.a-b_c".into())]);
    let free = all.filter(|it| !it.is_derived() && it.allowed_values().is_none());
    free.map(|dimension| (dimension, label.to_owned())).collect()
}
