//! What keeps the packages whole between runs of `bench/packages/run`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Running, tokenglass};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_crate_is_packaged_with_the_licence() {
    let licence = fs::read(Path::new(ROOT).join("LICENSE")).unwrap();
    for entry in fs::read_dir(Path::new(ROOT).join("crates")).unwrap() {
        let folder = entry.unwrap().path();
        let own = fs::read(folder.join("LICENSE")).unwrap_or_default();
        assert!(own == licence, "link {}/LICENSE to ../../LICENSE", folder.display());
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        assert!(manifest.contains("\ninclude.workspace = true\n"), "{}", folder.display());
    }
}

#[test]
fn the_example_settings_start_a_collector() {
    let config = format!("{ROOT}/deploy/tokenglass.toml");
    let folder = TempDir::new().unwrap();
    assert_eq!(Running::start(&folder, &["serve", "--config", &config]).urls.len(), 1);
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let script = tokenglass(".", &["completions", "bash"]).output().unwrap().stdout;
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("script"), script).unwrap();
    let complete = r#"source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _tokenglass "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
    for (line, offered) in [
        ("tokenglass dia", "diagnose\n"),
        ("tokenglass probe page --hea", "--headful\n"),
        ("tokenglass tap --role b", "backend\n"),
    ] {
        let mut bash = Command::new("bash");
        bash.current_dir(&folder).args(["-c", complete, "bash"]).args(line.split(' '));
        assert_eq!(String::from_utf8(bash.output().unwrap().stdout).unwrap(), offered, "{line}");
    }
}
