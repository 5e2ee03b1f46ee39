//! Bounds the work on a large table.

/// At most `most` of `items`, evenly spaced and in their order.
pub(super) fn evenly<T: Copy>(items: &[T], most: usize) -> impl Iterator<Item = T> + Clone {
    let count = items.len().min(most);
    (0..count).map(move |index| items[index * items.len() / count])
}

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
