//! `tokenglass completions`.

use std::io::{Write, stdout};

use anyhow::Result;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenglass completions bash > ~/.local/share/bash-completion/completions/tokenglass
  tokenglass completions fish > ~/.config/fish/completions/tokenglass.fish
  tokenglass completions zsh > ~/.zfunc/_tokenglass   # a folder in $fpath")]
pub struct Options {
    /// The shell to write them for
    shell: Shell,
}

pub fn run(options: Options, mut command: clap::Command) -> Result<()> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut command, "tokenglass", &mut script);
    Ok(stdout().write_all(&script)?)
}
