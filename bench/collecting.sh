# Sourced with a benchmark's name. Installs its requirements under target/, builds what is not
# given, moves to the project's root, and sets `programs` to the options that name it all.
[[ -z ${TOKENGLASS_BIN:-} ]] || TOKENGLASS_BIN=$(realpath "$TOKENGLASS_BIN")
[[ -z ${TOKENGLASS_LOAD:-} ]] || TOKENGLASS_LOAD=$(realpath "$TOKENGLASS_LOAD")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/target/bench-$1
release=${CARGO_TARGET_DIR:-target}/release
export PATH=$tools/venv/bin:$PATH

if ! cmp -s "bench/$1/requirements.txt" "$tools/installed.txt"; then
  [[ -d $tools/venv ]] || python3 -m venv "$tools/venv"
  pip install --quiet --requirement "bench/$1/requirements.txt"
  cp "bench/$1/requirements.txt" "$tools/installed.txt"
fi

if [[ -z ${TOKENGLASS_BIN:-} || -z ${TOKENGLASS_LOAD:-} ]]; then
  cargo build --release --locked --workspace --bin tokenglass --example load
fi

programs=(
  --folder "$tools"
  --tokenglass "${TOKENGLASS_BIN:-$release/tokenglass}"
  --load "${TOKENGLASS_LOAD:-$release/examples/load}"
)
