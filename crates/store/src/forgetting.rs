//! Decides which evidence is one user's.

use std::collections::HashSet;

use tokenglass_model::{Dimension, Evidence, TraceId, TurnId, assemble};

pub fn names(piece: &Evidence, user: &str) -> bool {
    user_of(piece) == Some(user)
}

fn user_of(piece: &Evidence) -> Option<&str> {
    piece.dimensions().get(&Dimension::User).map(String::as_str)
}

/// Divides `evidence` into what goes with `user`, and what stays. For each piece that names the
/// user, `evidence` must hold its trace whole, and every report of the turns that link to that.
///
/// The user's turns go with all their reports, and so does each span that names the user. The other
/// spans of those traces go too, unless someone else is named in the trace.
pub fn divide(evidence: Vec<Evidence>, user: &str) -> (Vec<Evidence>, Vec<Evidence>) {
    let mut turns: HashSet<TurnId> = (assemble(&evidence).into_iter())
        .filter(|it| it.turn.dimensions.get(&Dimension::User).is_some_and(|own| own == user))
        .map(|it| it.turn.id)
        .collect();
    turns.extend(evidence.iter().filter(|piece| names(piece, user)).filter_map(Evidence::turn_id));
    let is_theirs = |piece: &Evidence| {
        names(piece, user) || piece.turn_id().is_some_and(|id| turns.contains(&id))
    };

    let mut traces: HashSet<TraceId> =
        evidence.iter().filter(|piece| is_theirs(piece)).filter_map(Evidence::trace_id).collect();
    let of_others = evidence.iter().filter(|piece| user_of(piece).is_some() && !is_theirs(piece));
    for shared in of_others.filter_map(Evidence::trace_id) {
        traces.remove(&shared);
    }
    evidence.into_iter().partition(|piece| {
        is_theirs(piece) || matches!(piece, Evidence::Span(span) if traces.contains(&span.trace_id))
    })
}
