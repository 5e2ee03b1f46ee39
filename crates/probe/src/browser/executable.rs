//! Finds the installed Chromium.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const NAMES: [&str; 5] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const USUAL_PLACES: [&str; 5] = [
    "/usr/bin/chromium",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/// `chosen` is a path, or a name on the PATH.
pub fn find(chosen: Option<&Path>) -> Result<PathBuf> {
    match chosen {
        Some(path) => on_path(path).or_else(|| existing(path.into())).with_context(|| {
            format!("there is no browser at {path:?}; correct --browser or CHROMIUM")
        }),
        None => (NAMES.iter().find_map(|name| on_path(name.as_ref())))
            .or_else(|| USUAL_PLACES.iter().find_map(|place| existing(place.into())))
            .context("found no Chromium or Chrome; install one, or give its path with --browser"),
    }
}

fn on_path(name: &Path) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| existing(folder.join(name)))
}

fn existing(path: PathBuf) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.is_file())
}
