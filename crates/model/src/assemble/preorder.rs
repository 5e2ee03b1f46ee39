//! Walks a forest without recursion, since a sender chooses its depth.

/// Every index, parents before children. Siblings come in the order of `sorted`.
pub(super) fn preorder(parents: &[Option<usize>], sorted: &[usize]) -> Vec<usize> {
    let mut children = vec![Vec::new(); parents.len()];
    let mut pending = Vec::new();
    for &index in sorted.iter().rev() {
        parents[index].map_or(&mut pending, |parent| &mut children[parent]).push(index);
    }
    let mut order = Vec::with_capacity(parents.len());
    while let Some(index) = pending.pop() {
        order.push(index);
        pending.append(&mut children[index]);
    }
    order
}
