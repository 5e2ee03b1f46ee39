//! Builds `web/` with npm under `OUT_DIR`, for the binary to embed. The checkout stays untouched.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

const WORKSPACES: [&str; 3] = ["sdk", "dashboard", "demo"];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let (web, assets) = (out.join("web"), out.join("assets"));
    for stale in WORKSPACES.map(|name| web.join(name)).iter().chain([&assets]) {
        if stale.exists() {
            fs::remove_dir_all(stale)?;
        }
    }
    copy_sources(&out)?;

    let lock = fs::read(web.join("package-lock.json"))?;
    let installed_lock = web.join("node_modules/installed-lock.json");
    if fs::read(&installed_lock).ok().as_ref() != Some(&lock) {
        npm(&web, &["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed_lock, lock)?;
    }
    npm(&web, &["run", "build"])?;

    fs::create_dir(&assets)?;
    for name in WORKSPACES {
        fs::rename(web.join(name).join("dist"), assets.join(name))?;
    }
    Ok(())
}

fn copy_sources(out: &Path) -> Result<()> {
    let sources = WalkDir::new("web").into_iter().filter_entry(|entry| {
        !["node_modules", "dist"].iter().any(|generated| entry.file_name() == *generated)
    });
    for entry in sources {
        let entry = entry?;
        if entry.file_type().is_dir() {
            fs::create_dir_all(out.join(entry.path()))?;
        } else {
            fs::copy(entry.path(), out.join(entry.path()))?;
        }
        // Cargo watches a folder with all that is in it, and the top two levels hold npm's output.
        if entry.file_type().is_file() || entry.depth() > 1 {
            println!("cargo::rerun-if-changed={}", entry.path().display());
        }
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<()> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = (Command::new(program).args(arguments).current_dir(folder).status())
        .context("cannot run npm; building Tokenglass needs Node.js 20.19 or later")?;
    ensure!(status.success(), "`npm {}` failed", arguments.join(" "));
    Ok(())
}
