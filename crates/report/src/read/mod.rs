//! From files to checked runs. A bad line is a failed check, and the rest is still read. Only a
//! file that holds no run at all is an error.

mod doubts;
mod lines;
mod rounds;
mod visible;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::Run;
use lines::Lines;

/// Reads each file as a run of its own, except that a file of visible times joins the run named
/// before it, or else the first.
pub fn read_runs(paths: &[PathBuf]) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    let mut visible_times = Vec::new();
    for path in paths {
        let lines = Lines::read(path)?;
        if visible::is_only_content_of(&lines) {
            visible_times.push((runs.len().saturating_sub(1), lines));
        } else {
            runs.push(rounds::read(lines)?);
        }
    }
    for (index, lines) in visible_times {
        let Some(run) = runs.get_mut(index) else {
            bail!(
                "{} holds only visible times; report it after the file of its rounds",
                lines.file
            );
        };
        visible::join(run, lines)?;
    }
    Ok(runs)
}

pub fn read_run(path: &Path) -> Result<Run> {
    Ok(read_runs(&[path.to_owned()])?.remove(0))
}
