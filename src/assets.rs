//! The SDK, the dashboard and the demo page, as `build.rs` built them, and the page of remedies.

use include_dir::{Dir, include_dir};

static BUILT: Dir = include_dir!("$OUT_DIR/assets");

pub fn find(path: &str) -> Option<&'static [u8]> {
    match path {
        "docs/remedies.md" => Some(include_bytes!("../docs/remedies.md")),
        _ => BUILT.get_file(path).map(|file| file.contents()),
    }
}
