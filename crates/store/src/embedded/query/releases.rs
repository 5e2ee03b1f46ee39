//! When each release was first seen. Segments' summaries say so, and a chart need not scan history.

use std::collections::HashSet;

use tokenglass_model::Dimension;

use crate::embedded::turns::batch::STARTED_AT;
use crate::embedded::turns::segment::Segment;
use crate::embedded::turns::summary::{FirstSeen, RELEASE_KEY};
use crate::{Release, Result, Selection};

pub fn releases(segments: &[Segment], selection: &Selection) -> Result<Vec<Release>> {
    let mut first_seen = FirstSeen::default();
    for segment in segments {
        match &segment.summary.releases {
            Some(known) => known.0.iter().for_each(|(key, &at)| first_seen.note(key.clone(), at)),
            None => segment.read(
                |name| {
                    name == STARTED_AT
                        || RELEASE_KEY.iter().map(Dimension::name).any(|it| it == name)
                },
                |batch, counting| batch.only(&counting).map(|batch| first_seen.note_all(&batch)),
            )?,
        }
    }
    let mut all = Vec::from_iter(first_seen.0);
    all.sort_by(|(a, a_at), (b, b_at)| (a_at, &a[3]).cmp(&(b_at, &b[3])));

    let (mut seen, mut releases) = (HashSet::new(), Vec::new());
    for (labels, first_seen) in all {
        let passes = RELEASE_KEY.iter().zip(&labels).all(|(dimension, label)| {
            selection.filters.get(dimension).is_none_or(|allowed| allowed.contains(label))
        });
        let [_, app, _, name] = labels;
        if passes
            && !name.is_empty()
            && seen.insert((app.clone(), name.clone()))
            && (selection.from..selection.to).contains(&first_seen)
        {
            let app = Some(app).filter(|app| !app.is_empty());
            releases.push(Release { name, app, first_seen });
        }
    }
    Ok(releases)
}
