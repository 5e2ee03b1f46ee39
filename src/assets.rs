//! The SDK, the dashboard and the demo page, as `build.rs` built them.

use include_dir::{Dir, include_dir};

static BUILT: Dir = include_dir!("$OUT_DIR/assets");

pub fn find(path: &str) -> Option<&'static [u8]> {
    BUILT.get_file(path).map(|file| file.contents())
}
